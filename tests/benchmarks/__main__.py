"""Time every command through each interface. docs/benchmarks.md has the method."""

import argparse
import platform
from os import cpu_count
from pathlib import Path

from tests.benchmarks import capture, commands
from tests.benchmarks.corpus import Corpus


def table(title, header, rows):
    print(f"\n## {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser("make bench HTML=FOLDER ARGS=...", description=__doc__)
    parser.add_argument("folder", type=Path, help="any folder of HTML pages")
    parser.add_argument("--sizes", type=int, nargs="*", default=[500, 5000, 50000])
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()

    corpus = Corpus(args.folder)
    print(f"{len(corpus.pages)} pages, Python {platform.python_version()}, {cpu_count()} cores")
    table("Capture", capture.HEADER, capture.converters(corpus))
    table("Pages", capture.PAGE_HEADER, capture.page_sizes(corpus, args.runs))
    columns = [commands.measure(corpus, size, args.runs) for size in args.sizes]
    rows = [[name, *(column[name] for column in columns)] for name in (*columns, {})[0]]
    table("Commands", ["", *(f"{size:,} pages" for size in args.sizes)], rows)


main()
