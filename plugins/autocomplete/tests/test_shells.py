import pytest

URL = "https://docs.example.com:8443/guide/start"
AWKWARD_URL = "https://awkward.example.com/@a/b(c)!$d;e*?f=1&g=$(touch)"
AWKWARD = [
    "a plain two words",
    "b $(touch ran) `touch ran` $HOME",
    'c it\'s "quoted"; touch ran',
    "d back\\slash !! * ? [x] {a,b} > ran #",
    "e:colon=equals@at",
    "f naïve 日本語",
    "g ends in a quote'",
    'h ends in a quote"',
    "i ends in a bang!",
]


def test_commands_flags_and_choices(shell):
    assert shell.enter("bonsai insp\t") == ["inspect"]
    assert shell.enter("bonsai --json config uns\tstor\t") == [
        "--json",
        "config",
        "unset",
        "storage",
    ]
    assert shell.enter("bonsai list --freshn\tstale_g\t--too\t") == [
        "list",
        "--freshness",
        "stale_grace",
        "--toon",
    ]
    assert shell.enter(f"bonsai {URL} --format=det\t") == [URL, "--format=detailed"]
    assert shell.enter("true; A=1 bonsai insp\t") == ["inspect"]


def test_cached_urls(shell, user):
    user.note(URL, "Text.")
    user.note(AWKWARD_URL, "Text.")
    for typed in ("https://d", "https://docs.example.com:8", "'https://d", '"https://d'):
        assert shell.enter(f"bonsai {typed}\t") == [URL], typed
    assert shell.enter("bonsai status ht\td\t") == ["status", URL]
    assert shell.enter("bonsai list --url=https://d\t") == ["list", f"--url={URL}"]
    stored = user.json("list", "--url", "*awkward*").data[0]["sourceUrls"][0]
    assert shell.enter("bonsai https://a\t") == [stored]


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_cached_text_stays_text(shell, user, quote):
    user.note(URL, "Text.", *(f"--tags={tag}" for tag in AWKWARD))
    keys = "".join(f"-g {quote}{tag[0]}\t " for tag in AWKWARD)
    assert shell.enter(f"bonsai list {keys}")[2::2] == AWKWARD
    assert not (user.project / "ran").exists()


@pytest.mark.parametrize("topic", ["'; touch ran; '", '"; touch ran; "'])
def test_text_that_starts_with_a_special_character(shell, user, topic):
    user.note(URL, "Text.", "--topic", topic)
    assert shell.enter("bonsai list -t \t -t '\t -t \"\t")[2::2] == [topic] * 3


def test_a_tilde_is_not_expanded(shell, user):
    user.note(URL, "Text.", "--topic", "~/x")
    inserted = shell.enter("bonsai list -t '\t -t \t")[2::2]
    assert inserted == ["~/x"] * (1 if shell.name == "fish" else 2)


def test_a_word_with_escapes_is_continued(shell, user):
    user.note(URL, "Text.", "-g", "big $ cat", "-g", "big $ dog", "-g", "x;y", "-g", "x&z")
    # bash completes what the two share, which ends in a backslash.
    keys = "x\t&\t" if shell.name == "bash" else "x\\&\t"
    assert shell.enter(f"bonsai list -g {keys}") == ["list", "-g", "x&z"]
    for quote in ("", "'", '"'):
        assert shell.enter(f"bonsai list -g {quote}b\td\t") == ["list", "-g", "big $ dog"], quote


def test_files(shell, user):
    (user.project / "my notes.md").touch()
    assert shell.enter("bonsai import --file my\t") == ["import", "--file", "my notes.md"]
    assert shell.enter("bonsai import --file=my\t") == ["import", "--file=my notes.md"]
    assert shell.enter("bonsai import --stdin < my\t") == ["import", "--stdin"]
    assert shell.enter("bonsai list --topic my\t") == ["list", "--topic", "my"]


def test_a_failure_prints_nothing(shell, user):
    (user.project / ".bonsai.json").write_text("{")
    assert shell.enter("bonsai status https://d\t") == ["status", "https://d"]
    assert "rror" not in shell.screen
