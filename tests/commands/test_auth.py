import json
import shlex
import sys

import pytest

from tests.support.web import FILLER, Reply, page, serve

TOKEN = "k7Qw2Zr9Lm4Xv8Tb1Nc6"


@pytest.fixture
def member(user, web):
    """A user whose credential for `web` is in the variable DOCS_TOKEN."""
    assert user.run("auth", "add", f"127.0.0.1:{web.port}", "--env", "DOCS_TOKEN").code == 0
    user.env["DOCS_TOKEN"] = TOKEN
    return user


def private(html, header="Authorization", value=f"Bearer {TOKEN}"):
    return lambda request: Reply(html) if request.headers[header] == value else Reply("No", 401)


def test_a_private_site_is_crawled_and_refreshed_and_the_token_is_nowhere(member, web):
    link = f'<p>{FILLER} <a href="/docs/keys">Keys</a></p>'
    start = web.add("/docs/", private(page("Start", link)))
    web.add("/docs/keys", private(page("Keys", f"<p>{FILLER} Yours is {TOKEN}.</p>")))
    member.env |= {"BONSAI_STORAGE": "project", "DEBUG": "bonsai:*"}
    runs = [member.run("crawl", start)]
    web.add("/docs/keys", private(page("Keys", f"<p>{FILLER} Rotate {TOKEN} monthly.</p>")))
    runs += [
        member.run("refresh", "--force"),
        member.run("show", start + "keys"),
        member.run("auth", "list"),
    ]
    assert [run.code for run in runs] == [0, 0, 0, 0]
    assert "Rotate REDACTED monthly" in runs[2].out
    assert not [run for run in runs if TOKEN in run.out + run.err]
    assert not [path for path, (data, _) in member.files().items() if TOKEN.encode() in data]
    assert not list(member.project_cache.glob("*.md"))


def test_each_hop_of_a_redirect_is_judged(member, web):
    with serve() as other:
        back = web.add("/back", private(page()))
        away = other.add("/away?t=REDACTED", status=302, headers={"Location": back})
        location = {"Location": away.replace("REDACTED", TOKEN)}
        assert member.run(web.add("/", status=302, headers=location)).code == 0
    assert len(other.requests) == 1
    assert TOKEN not in repr(other.requests)


def test_plain_http_beyond_loopback_gets_no_credential(user, web):
    host = f"docs.test:{web.port}"
    user.run("auth", "add", host, "--env", "DOCS_TOKEN")
    web.add("/")
    env = {"TEST_DNS": '{"docs.test": ["127.0.0.1"]}', "BONSAI_ALLOW_HOSTS": host}
    assert user.run(f"http://{host}/", DOCS_TOKEN=TOKEN, **env).code == 0
    assert "authorization" not in web.requests[0].headers
    web.add("/private", private(page()))
    refused = user.json(f"http://{host}/private", DOCS_TOKEN=TOKEN, **env)
    assert "https://" in refused.envelope["next"]["do"]


@pytest.mark.parametrize(
    ("body", "type"),
    [
        (page(body=f"<p>{FILLER} Use k7Qw2Zr9&#43;Lm4/Xv8_Tb1&#x3D;</p>"), "text/html"),
        (page(body="<pre><code>k7Qw2Zr9<b>+</b>Lm4/Xv8_Tb1=</code></pre>"), "text/html"),
        (page("k7Qw2Zr9&#43;Lm4/Xv8_Tb1="), "text/html"),
        (r'{"token": "k7Qw2Zr9+Lm4\/Xv8_Tb1="}', "application/json"),
    ],
    ids=["entities", "highlighted", "title", "json"],
)
def test_a_secret_is_masked_however_the_page_escapes_it(member, web, body, type):
    done = member.run(web.add("/", body, type=type), DOCS_TOKEN="k7Qw2Zr9+Lm4/Xv8_Tb1=")
    assert (done.code, "REDACTED" in done.out) == (0, True)
    assert not [path for path, (data, _) in member.files().items() if b"k7qw2zr9" in data.lower()]


def test_a_command_is_run_once_and_can_give_a_cookie(user, web):
    script = user.home / "token.py"
    script.write_text(f"open('runs', 'a').write('x'); print('sid=' + {TOKEN!r})")
    command = shlex.join([sys.executable, str(script)])
    user.run("auth", "add", web.origin, "--command", command, "--header", "Cookie")
    urls = [web.add(f"/{n}", private(page(f"Page {n}"), "Cookie", f"sid={TOKEN}")) for n in "ab"]
    assert user.run(*urls).code == 0
    assert (user.home / "runs").read_text() == "x"


@pytest.mark.parametrize("value", ["", f"{TOKEN}\r\nX-Other: 1"])
def test_an_unusable_secret_is_an_error_that_does_not_repeat_it(member, web, value):
    done = member.run(web.add("/"), DOCS_TOKEN=value)
    assert (done.code, "DOCS_TOKEN" in done.err, TOKEN in done.err) == (1, True, False)
    assert web.requests == []


def test_a_clone_cannot_set_a_credential_and_a_401_names_the_command(user, web):
    host = f"127.0.0.1:{web.port}"
    setting = {host: {"env": "DOCS_TOKEN"}}
    (user.project / ".bonsai.json").write_text(json.dumps({"auth": setting}))
    done = user.json(web.add("/", private(page())), DOCS_TOKEN=TOKEN)
    assert f"bonsai auth add {host} --env" in done.envelope["next"]["do"]


def test_add_list_and_remove(user):
    assert user.json("auth", "add", "a.test", "--env", "A", "--dry-run").data["dryRun"]
    assert not user.config_file.exists()
    user.run("auth", "add", " HTTPS://Docs.Test:443/guide ", "--env", "A", "--header", "X-Key")
    listed = {"host": "docs.test", "header": "X-Key", "env": "A", "command": None}
    assert user.json("auth", "list").data == [listed]
    assert user.json("auth", "remove", "docs.test").data["status"] == "removed"
    assert user.json("auth", "remove", "docs.test").failure == (1, "CREDENTIAL_NOT_FOUND")


@pytest.mark.parametrize(
    "arguments",
    [
        ["*.docs.test", "--env", "A"],
        ["docs.test"],
        ["docs.test", "--env", "ghp_" + "a1B2c3" * 6],
        ["docs.test", "--env", "A", "--header", "X-Key: value"],
        ["docs.test", "--env", "a1B2c3" * 4],
        ["docs.test", "--env", "a1B2c3_short"],
        ["docs.test", "--command", "/bin/echo a1B2c3"],
        ["docs.test", "--command", "gh auth token | head -1"],
        ["docs.test", "--command", "gh 'auth token"],
        ["http://docs.test", "--env", "A"],
    ],
)
def test_bad_input_stores_nothing(user, arguments):
    done = user.run("auth", "add", *arguments, DOCS_TOKEN="a1B2c3_short")
    assert (done.code, "a1B2c3" in done.out + done.err) == (2, False)
    assert not user.config_file.exists()
