"""Ranking by meaning, on the real model."""

import math
import os
import sys
from pathlib import Path

import pytest
from bonsai_semantic import model_files, vector_store
from bonsai_semantic.encoder import Encoder

from bonsai.library.retrieval.meaning.prepare import forget_unused
from bonsai.plugin import Filters
from tests.support.contract import conforms
from tests.support.handbook import (
    BY_MEANING,
    BY_WORDS,
    PAGES,
    QUEUE,
    answered_first,
    library_with_handbook,
)

MODEL = Path(os.environ.get("TEST_MODEL_DIR") or Path(sys.prefix, "model"))
JOBS = f"{QUEUE}/jobs"
PARAPHRASE = "avoid doing the same work twice"


@pytest.fixture
def model(user):
    if not (MODEL / model_files.WEIGHTS.name).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The model is not in {MODEL}.")
    user.env["BONSAI_MODEL_DIR"] = str(MODEL)


@pytest.fixture
def library(model, user, monkeypatch):
    return library_with_handbook(user, monkeypatch)


@pytest.fixture
def hub(model, user, web):
    """A server that has the model's files, which the user lacks."""
    del user.env["BONSAI_MODEL_DIR"]
    user.env["HF_ENDPOINT"] = web.origin
    for file in model_files.FILES:
        path = f"/{model_files.REPOSITORY}/resolve/{model_files.REVISION}/{file.name}"
        web.add(path, (MODEL / file.name).read_bytes(), type="application/octet-stream")
    return web


@pytest.fixture
def embedded(monkeypatch):
    """The passages that this process embeds."""
    texts, encode_all = [], Encoder.encode_all

    def recording(self, batch):
        texts.extend(bytes(each).decode() for each in batch)
        return encode_all(self, batch)

    monkeypatch.setattr(Encoder, "encode_all", recording)
    return texts


def test_paraphrases_find_their_answers_and_keywords_still_do(library, user):
    library.prepare_rankers()
    assert answered_first(library, BY_WORDS) == set(BY_WORDS)
    with_model = answered_first(library, BY_MEANING)
    assert len(with_model) >= 4
    assert library.query("how long to boil an egg").reading.match == "none"
    user.env["BONSAI_MODEL_DIR"] = str(user.home)
    assert len(answered_first(library, BY_MEANING)) <= len(with_model) - 3


def test_a_word_that_no_passage_has_decides_by_its_meaning(library):
    things = {"fruit": "apples and pears", "tools": "hammers and saws", "pets": "cats and dogs"}
    text = "".join(
        f"## Part {n}\n\nThe shed holds {each}.\n\n" for n, each in enumerate(things.values())
    )
    library.import_text(f"# Shed\n\n{text}", f"{QUEUE}/shed")
    for number, word in enumerate(things):
        assert library.query(f"what {word} the shed holds").sources[0].anchor == f"part-{number}"


def test_a_further_passage_is_cut_to_its_likely_rows_and_keeps_their_header(library):
    header = "| Setting | Meaning |\n|---|---|\n"
    rows = [
        "| `colour` | The shade of paint that is used on the walls of the waiting room |\n",
        "| `font` | The typeface in which the menu of the staff canteen is printed every week |\n",
        "| `patience` | How many seconds a stalled upload may hang before it is abandoned |\n",
        "| `plant` | Which kind of flower stands on the desk beside the window of the office |\n",
    ]
    first = "## Stalls\n\nA stalled upload is abandoned after a long wait, and is then logged."
    library.import_text(f"# Sending\n\n{first}\n\n## Uploads\n\n{header}{''.join(rows)}", JOBS)
    question = "how long until a stalled upload is abandoned"
    answers = [library.query(question, budget=n).reading.content for n in range(120, 260, 5)]
    assert any(f"[…]\n\n{header}{rows[2]}\n[…]" in each for each in answers)
    assert header + "".join(rows).rstrip() in library.query(question, budget=1500).reading.content


@pytest.mark.parametrize("extra", ["?? -- **", "\u200b", "jobs " * 300])
def test_words_with_no_tokens_or_past_the_models_limit_do_no_harm(library, extra):
    answer = library.query(f"how often a failed job is tried {extra} again")
    assert all(math.isfinite(each.score) for each in answer.sources)
    assert "five times" in answer.reading.content


def test_a_question_embeds_its_candidates_once(library, embedded):
    first = library.query("how often a failed job is tried")
    count = len(embedded)
    assert library.query("how often a failed job is tried").reading.content == first.reading.content
    assert len(embedded) == count > 0


def test_vectors_are_kept_for_unchanged_text_and_freed_with_it(library, embedded):
    assert library.prepare_rankers() == (len(PAGES), len(PAGES), 0)
    embedded.clear()
    library.import_text(PAGES[JOBS].replace("five", "nine"), JOBS)
    assert library.prepare_rankers() == (len(PAGES), 1, 0)
    assert ["nine times" in text for text in embedded] == [True]
    forget_unused(library._cache, [])
    library.import_text(PAGES[JOBS], JOBS)
    library.prepare_rankers()
    assert ["five times" in text for text in embedded] == [False, True]


def test_a_library_is_ranked_by_meaning_and_its_next_version_reuses_the_vectors(
    library, user, embedded, tmp_path
):
    for version in ("1.0.0", "1.0.1"):
        (docs := tmp_path / version).mkdir()
        (docs / "jobs.md").write_text(PAGES[JOBS])
        user.run("add", docs, "--lib", f"barge@{version}")
    library.prepare_rankers(Filters(lib=("barge@1.0.0",)))
    embedded.clear()
    answer = library.query(PARAPHRASE, Filters(lib=("barge@1.0.1",)))
    assert (answer.sources[0].citation, embedded) == ("barge@1.0.1/jobs.md#deduplication", [])


def test_embedding_can_be_stopped_and_resumed(library, embedded, monkeypatch):
    monkeypatch.setattr(library._cache.reporter, "cancelled", lambda: bool(embedded))
    assert library.prepare_rankers()[1:] == (1, len(PAGES) - 1)
    monkeypatch.setattr(library._cache.reporter, "cancelled", lambda: False)
    assert library.prepare_rankers()[1:] == (len(PAGES) - 1, 0)
    assert len(embedded) == len(set(embedded))


def test_freeing_vectors_deletes_those_of_an_earlier_version(library):
    library.prepare_rankers()
    (earlier := Path(vector_store.path(vector_store.VERSION - 1))).write_bytes(b"old")
    forget_unused(library._cache, [])
    assert not earlier.exists()
    assert library.prepare_rankers() == (len(PAGES), 0, 0)


def test_a_damaged_store_of_vectors_is_replaced(library):
    library.prepare_rankers()
    Path(vector_store.path()).write_bytes(b"junk" * 2000)
    assert "five times" in library.query("how often a failed job is tried").reading.content
    assert library.prepare_rankers() == (len(PAGES), len(PAGES), 0)


def test_a_page_is_ranked_by_meaning_and_read_only_writes_nothing(model, user):
    user.note(JOBS, PAGES[JOBS])
    before = user.files()
    data = user.json("show", JOBS, "--query", PARAPHRASE, "--read-only").data
    assert data["anchors"][0] == "deduplication"
    assert user.json("embed", "--read-only").data["remaining"] == 1
    assert user.files() == before


def test_an_exact_name_does_not_load_the_model(model, user):
    user.note(JOBS, PAGES[JOBS])
    run = user.run("query", "ferry.push unique_key", PYTHONPROFILEIMPORTTIME="1")
    assert "puts a task" in run.out
    assert "numpy" not in run.err


def test_embed_downloads_the_model_once_and_a_question_never(hub, user):
    user.note(JOBS, PAGES[JOBS])
    assert "five times" in user.run("query", "retrying failed jobs").out
    (finding,) = [each for each in user.json("doctor").data["findings"] if each["check"] == "model"]
    assert (finding["level"], finding["next"]["do"], hub.paths) == ("note", "bonsai embed", [])
    first, second = user.json("embed"), user.json("embed")
    assert (first.data["embedded"], second.data["embedded"], len(hub.paths)) == (1, 0, 2)
    assert user.json("query", PARAPHRASE).data["anchors"][0] == "deduplication"
    conforms(user, "embed", first)


def test_sync_gets_the_model_too(hub, user):
    assert user.run("sync").code == 0
    assert len(hub.paths) == 2


def test_a_download_with_another_hash_is_not_stored(hub, user):
    hub.add(next(iter(hub.routes)), b"not the model")
    assert user.json("embed").failure == (1, "MODEL_UNAVAILABLE")
    assert not list(user.data.rglob("*.onnx*"))


def test_a_damaged_model_is_named_and_words_still_answer(model, user, tmp_path):
    for file in model_files.FILES:
        (tmp_path / file.name).parent.mkdir(exist_ok=True)
        (tmp_path / file.name).write_bytes(bytes(file.size))
    user.env["BONSAI_MODEL_DIR"] = str(tmp_path)
    user.note(JOBS, PAGES[JOBS])
    run = user.run("query", "retrying failed jobs")
    assert (run.code, "five times" in run.out, "words alone" in run.err) == (0, True, True)
    assert user.json("embed").failure == (1, "MODEL_UNAVAILABLE")
