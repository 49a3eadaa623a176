"""The entry format: any text and any label comes back exactly, and damage is never served."""

import contextlib
from datetime import datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bonsai.store.entry import Entry, Meta
from bonsai.store.format import body, codec, frontmatter
from bonsai.store.format.frontmatter import Damaged
from bonsai.text.sanitize import clean, one_line
from tests.support.entries import put_section, put_typescript, raw_entry
from tests.support.user import key_of

URL = "https://docs.test/page"
KEY = key_of(URL)
TRAPS = [
    "## Summary", "## Compressed", "## Detailed", "## Provenance", "## Detailed design",
    "### Detailed steps", "\\## Detailed", "\\\\## Provenance", "## Detailed  ", "---", "",
    "<<<<<<< HEAD", "=======", ">>>>>>> topic", "\\<<<<<<<", "    indented", "dialect: yaml",
]  # fmt: skip
LABEL_TRAPS = [
    "yes", "null", "Null", "~", "2.0", "a: b", "a #b", "#a", "[a, b]", "'q'", '"q"', "- a", "*a",
    "2027-01-02", "---", "it's", "|", "a, b", "{a}", "é😀", "=", "<<", "2027-01-02T03:04:05Z",
]  # fmt: skip

texts = (
    st.lists(st.sampled_from(TRAPS) | st.text(max_size=12), min_size=1, max_size=10)
    .map(lambda lines: body.trim(clean("\n".join(lines))))
    .filter(bool)
)
labels = (st.sampled_from(LABEL_TRAPS) | st.text(max_size=20).map(one_line)).filter(bool)


def entry(text="Text.", **fields):
    meta = Meta(normalized_url=URL, cache_key=KEY, validated_at="2027-01-02T03:04:05.678Z")
    return Entry(meta._replace(**fields), "Title", text, text, "Fetched")


@given(texts, texts, texts)
def test_any_text_comes_back_exactly(title, compressed, detailed):
    written = entry()._replace(title=title, compressed=compressed, detailed=detailed)
    assert codec.decode(codec.encode(written).encode(), KEY) == written


@given(labels, st.lists(labels, max_size=3))
def test_labels_read_back_the_same_here_and_in_yaml(topic, tags):
    written = entry(topic=topic, tags=tuple(tags), etag=topic)
    text = codec.encode(written)
    assert codec.decode(text.encode(), KEY) == written
    fields = yaml.safe_load(text[4:].partition("\n---\n")[0])
    assert (fields["topic"], fields["tags"] or [], fields["etag"]) == (topic, tags, topic)


@given(st.from_regex(r"(?i)no|null|[01]b?[0-9e]{63}|[a1][a1 :/.,(#-]{0,6}", fullmatch=True))
def test_a_value_is_quoted_exactly_where_yaml_quotes_it(value):
    assert frontmatter.render({"topic": value}) == yaml.dump({"topic": value}) + "dialect: yaml\n"


@given(st.data())
def test_a_mangled_file_is_read_or_called_damaged(data):
    lines = codec.encode(entry(tags=("a",))).split("\n")
    at = data.draw(st.integers(0, len(lines) - 1))
    tail = data.draw(st.sampled_from([*TRAPS, *LABEL_TRAPS]) | st.text(max_size=8))
    lines[at] = lines[at][: data.draw(st.integers(0, 16))] + tail
    with contextlib.suppress(Damaged):
        assert codec.decode("\n".join(lines).encode(), KEY).key == KEY


def test_the_layout_is_one_that_a_raw_reader_follows():
    head = codec.encode(entry(topic="Node streams", tags=("a", "b"))).split("\n---\n")[0]
    names = [line.partition(":")[0] for line in head.split("\n")[1:] if line[0] != " "]
    assert names[:4] == ["schema_version", "artifact_type", "source_url", "source_urls"]
    assert names[32:] == ["section_heading_path", "dialect"]
    assert "\ntopic: Node streams\ntags:\n  - a\n  - b\n" in head
    assert (
        "\nttl:\nfetched_at:\nvalidated_at: 2027-01-02T03:04:05.678Z\nstale_after: 2027-02" in head
    )
    assert isinstance(yaml.safe_load(head)["validated_at"], datetime)


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\nintro\n\n## Provenance\n\nFacts.",
        "# T\n\n## Detailed\n\nOne.\n\n## Detailed\n\nTwo.\n\n## Summary\n\n## Compressed",
        "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```",
    ],
)
def test_unescaped_text_in_the_raw_dialect_reads_whole(text):
    found = codec.decode(raw_entry(URL, text).encode(), KEY)
    assert (found.compressed, found.detailed) == (text, text)


def test_a_rewrite_keeps_odd_fields_of_the_raw_dialect():
    raw = raw_entry(URL, "x", tags=["a\tb"], topic="a\u200bb\xa0c", yes="1", on="")
    found = codec.decode(raw.encode(), KEY)
    assert codec.decode(codec.encode(found).encode(), KEY) == found


@pytest.mark.parametrize("line", [": no name", "3: a number", "x" * 200 + ": long"])
def test_a_field_whose_name_could_not_be_written_back_is_damage(line):
    with pytest.raises(Damaged, match="malformed field on line 2"):
        codec.decode(raw_entry(URL, "x").replace("---\n", f"---\n{line}\n", 1).encode(), KEY)


def test_raw_values_keep_their_quotes_and_colons():
    raw = raw_entry(URL, "x", etag='W/"a"', topic='"A": b #c', tags=["2.0", "a: b"])
    meta = codec.decode(raw.encode(), KEY).meta
    assert (meta.etag, meta.topic, meta.tags) == ('W/"a"', '"A": b #c', ("2.0", "a: b"))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: f"\n{text}\n\n",
        lambda text: text.replace("---\n", "--- \n").replace("## Detailed\n", "## Detailed \n"),
        lambda text: text.replace("tags:\n  - a\n  - b", "tags: [a, 'b']"),
        lambda text: text.replace("tags:\n  - a\n  - b", "Tags: a, b"),
        lambda text: text.replace("tags:\n  - a\n  - b", "# mine\ntags:\n- a\n- b"),
        lambda text: text.replace("tier: standard", "tier:  Standard  # for now"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(resave):
    written = entry("One.\n\nTwo.", tags=("a", "b"))
    assert codec.decode(resave(codec.encode(written)).encode(), KEY) == written


DAMAGE = {
    "lacks its Provenance part": lambda text: text[: text.index("## Provenance") - 6],
    "holds merge markers": lambda t: t.replace("Two.", "<<<<<<< HEAD\n2\n=======\nII\n>>>>>>> b"),
    "has no frontmatter": lambda text: "",
    "ttl that is not a duration": lambda text: text.replace("\nttl:", "\nttl: 7 days"),
    "time that is not": lambda text: text.replace("validated_at: ", "validated_at: last "),
    "repeated field": lambda text: text.replace("\nttl:", "\ntier: stable\nttl:"),
    "cache_key that is not its name": lambda text: text.replace(KEY, "0" * 64),
    "does not give its key": lambda text: text.replace(URL, "https://other.test/"),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_a_damaged_file_is_named_and_neither_served_nor_moved(user, problem):
    path = user.note(URL, "One.\n\nTwo.")
    user.note("https://docs.test/other", "Fine.")
    path.write_text(DAMAGE[problem](path.read_text()))
    before = user.files(user.cache)
    status, listing = user.json("status", URL), user.json("list")
    assert status.failure == (1, "CACHE_MISS")
    assert [row["sourceUrls"] for row in listing.data] == [["https://docs.test/other"]]
    for run in (status, listing):
        assert problem in run.err
        assert path.name in run.err
    assert user.files(user.cache) == before


def test_a_fetch_sets_a_damaged_file_aside(user, web):
    url = web.add("/page")
    user.cache.mkdir(parents=True)
    (user.cache / f"{key_of(url)}.md").write_text("half a file")
    assert user.json(url).data["cache"]["status"] == "miss"
    assert [data for data, _ in user.files(user.data / "local/global/damaged").values()] == [
        b"half a file"
    ]


def test_a_newer_format_is_refused_and_never_replaced(user, web):
    url = web.add("/page")
    path = put_typescript(user, url, "From the future.", schema_version=99)
    for args in ([url], [url, "--force"], ["status", url], ["import", url, "--stdin"]):
        run = user.json(*args, stdin="Mine.")
        assert run.failure == (1, "NEWER_FORMAT")
        assert path.name in run.envelope["stderr"]
    assert "From the future." in path.read_text()


def test_an_edit_by_hand_is_served_and_unknown_fields_are_kept(user):
    path = user.note(URL, "The limit is 5.")
    head, _, tail = path.read_text().rpartition("limit is 5")
    path.write_text(f"{head}limit is 7{tail}".replace("\nttl:", "\nowner: docs team\nttl:"))
    assert user.run(URL).out == "The limit is 7.\n"
    user.run(URL, "--topic", "Limits")
    metadata = user.json("inspect", URL).data["metadata"]
    assert (metadata["topic"], metadata["owner"]) == ("Limits", "docs team")


def test_leftovers_of_the_typescript_bonsai_are_never_served(user, web):
    url, failed = web.add("/page"), web.add("/failed")
    put_typescript(user, url, "Old copy.", suffix=".superseded.1782493258852.md")
    put_section(user, url, "intro")
    put_typescript(user, failed, "Error: not cached", extraction_status="failed")
    (user.cache / "README.md").write_text("Our cache.")
    listing = user.json("list")
    assert (listing.data, listing.err) == ([], "")
    assert [row["cache"]["status"] for row in user.json(url, failed).data] == ["miss", "miss"]
