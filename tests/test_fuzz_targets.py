"""A short, seeded run of each target of the fuzzer."""

import random

import pytest

pytest.importorskip("bonsai_packages")

from tests.benchmarks.fuzz_targets import TARGETS

PIECES = [
    *"\n\r\t \\/\"'`#*_-|:=,.<>[]{}()@0123456789dhmé\ufeff\0",
    "\n\n",
    "../",
    "```",
    "null",
    "word",
]


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_holds_to_its_rules_on_damaged_input(name):
    rng = random.Random(name)
    for _ in range(100):
        text = "".join(rng.choices(PIECES, k=rng.randrange(12)))
        TARGETS[name](rng.randbytes(4) + text.encode())
