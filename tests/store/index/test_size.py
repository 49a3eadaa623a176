"""What keeps an index small."""

import sqlite3
import zlib
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonsai.store.index import compression, sync
from bonsai.store.index.passages import PASSAGES
from tests.support.entries import put

PROSE = (
    b"The connection is closed automatically when the transaction ends, unless a different "
    b"timeout is specified in the configuration. Otherwise the default value is used."
)


@given(st.binary())
def test_what_is_compressed_reads_back(data):
    assert compression.decompress(compression.compress(data)) == data


def test_a_short_passage_is_a_quarter_smaller_than_zlib_alone_makes_it():
    assert len(compression.compress(PROSE)) < 0.75 * len(zlib.compress(PROSE))


def test_damage_never_gives_other_text():
    packed = compression.compress(PROSE)
    for at in range(len(packed)):
        for damaged in (packed[:at], packed[:at] + bytes([packed[at] ^ 1]) + packed[at + 1 :]):
            with pytest.raises(zlib.error):
                compression.decompress(damaged)


def segments(db):
    return db.execute("SELECT count(DISTINCT segid) FROM terms_idx").fetchone()[0]


def test_merging_in_many_steps_leaves_one_segment(monkeypatch):
    monkeypatch.setattr(sync, "MERGED_AT_ONCE", 1)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(PASSAGES.schema)
        for row in range(3):
            words = " ".join(f"w{n}x{row}" for n in range(3000))
            db.execute("INSERT INTO terms (rowid, tokens) VALUES (?, ?)", [row, words])
        assert segments(db) == 3
        sync.merge_segments(db, PASSAGES)
        assert segments(db) == 1
        assert db.execute("SELECT count(*) FROM vocabulary").fetchone() == (9000,)


def test_an_index_is_merged_after_a_large_change_and_keeps_no_free_pages(user):
    index = user.data / "index/passages.sqlite"
    for names in ("a", "bcdef"):
        for name in names:
            put(user, f"https://docs.test/{name}", " ".join(f"{name}{n}" for n in range(3000)))
        user.run("query", "a1")
    with closing(sqlite3.connect(index)) as db:
        assert segments(db) == 1
    user.run("prune", "--url", "*/a", "--yes")
    with closing(sqlite3.connect(index)) as db:
        assert db.execute("PRAGMA freelist_count").fetchone() == (0,)
