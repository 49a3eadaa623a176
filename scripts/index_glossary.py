"""Write the index that Bonsai reads in place of the files in `glossary/`."""

import re
from collections.abc import Iterator
from pathlib import Path

from bonsai.library.retrieval.questions.glossary import INDEX
from bonsai.text.terms import stem

FOLDER = Path(__file__).parent.parent / "glossary"


def concepts() -> Iterator[str]:
    for file in sorted(FOLDER.glob("*.txt")):
        lines = file.read_text("utf-8").splitlines()
        yield from (line for line in lines if line and not line.startswith("# "))


def index() -> str:
    rows: dict[str, list[str]] = {}
    for number, line in enumerate(concepts()):
        rows[f"#{number}"] = [*map(stem, line.partition(":")[0].split())]
        for term in set(map(stem, re.findall("[a-z0-9]+", line))):
            rows.setdefault(term, []).append(str(number))
    return "".join(f"\n{key} {' '.join(rows[key])}" for key in sorted(rows)) + "\n"


if __name__ == "__main__":
    Path(INDEX).write_text(index(), "ascii", newline="\n")
