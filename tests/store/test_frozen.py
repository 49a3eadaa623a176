"""What release 1.0 stored opens whole. The files under `frozen/` are never edited."""

import shutil
from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "frozen/1"
OLD, MOVED = "http://docs.test:8321/old", "http://docs.test:8321/retries"
IMPORTED, SHARED = "https://docs.test/imported", "https://docs.test/shared"
TRAPS = """# Merging

---

## Detailed

```
<<<<<<< HEAD\n=======\n>>>>>>> b
```

\\## Provenance"""
PAGE = """# Retries

A job is tried {} times. See [queues](http://docs.test:8321/queues).

## Options <a id="opts"></a>

```py
retry(job, **options)
```"""


@pytest.fixture(autouse=True)
def upgraded(user):
    shutil.copytree(FROZEN / "data", user.data)
    shutil.copytree(FROZEN / "project-cache", user.project_cache)
    shutil.copy(FROZEN / "project.json", user.project / ".bonsai.json")
    user.config_file.parent.mkdir(parents=True)
    shutil.copy(FROZEN / "config.json", user.config_file)


def text(user, *args):
    return user.json("show", *args, "--format", "detailed").data["content"]


def test_every_text_and_earlier_version_reads_back(user):
    assert text(user, OLD) == text(user, MOVED) == PAGE.format(5)
    assert text(user, OLD, "--revision", 1) == PAGE.format(3)
    assert text(user, IMPORTED) == TRAPS
    assert text(user, IMPORTED, "--revision", 1) == "A first draft."
    assert text(user, SHARED) == "Shared with the team. 接続"


def test_labels_validators_and_settings_are_as_they_were(user):
    metadata = user.json("inspect", OLD).data["metadata"]
    found = [metadata[name] for name in ("topic", "tags", "tier", "ttl", "etag", "final_url")]
    assert found == ["Jobs: retries #1", ["yes", "2.0"], "stable", "2w", 'W/"5"', MOVED]
    assert user.run("config", "get", "timeout").out == "45\n"
    listing = user.json("list")
    assert (len(listing.data), listing.err) == (4, "")


def test_a_note_still_knows_what_its_source_said(user):
    run = user.run("verify")
    assert (run.code, "Retrying" in run.out, "#retries" in run.out) == (1, True, True)
    assert "#opts" not in run.out
