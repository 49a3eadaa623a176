"""Which answers count as a new version of a cached page."""

import pytest

from bonsai.capture.records import Page
from bonsai.errors import FetchError
from bonsai.library.fetching.wrong_pages import check_same_page
from bonsai.store.entry import Entry, Meta

URL = "https://acme.test/docs/net/retries"
BODY = """A failed request is sent again up to `max_retries` times. The client waits between
attempts, and doubles the delay each time, starting from `base_delay`. Only idempotent requests are
retried unless you set `retry_all`. A timeout counts as a failed attempt, and so does a dropped
connection. When the attempts run out, the client raises the last error."""
ENGLISH = f"# Retries\n\n{BODY}"
JAPANESE = (
    "# 再試行\n\n失敗したリクエストは設定した回数まで再送されます。クライアントは試行の間に待機し、"
    "待ち時間は毎回二倍になります。タイムアウトも失敗した試行として数えられます。"
)
REWORDED = """Set `max_retries` to how often the client may repeat a failed request. Each attempt
comes after a delay that grows from `base_delay`. With `retry_all`, requests that are not idempotent
get more attempts too."""
SERVER = """# It works\n\nThis is the default page of the web server. The server software is
installed and running, but no content has been added. If you are the administrator of this site,
put your files in the document root and edit the configuration. If you are a visitor, the site may
be down: try again later. """


def check(old, new, url=URL):
    entry = Entry(Meta(normalized_url=URL), "Acme", "", old, "")
    check_same_page(entry, Page(url, "Acme", new))


@pytest.mark.parametrize("old", [ENGLISH, JAPANESE])
@pytest.mark.parametrize(
    ("new", "url"),
    [
        ("# Maintenance en cours\n\nNous serons de retour très bientôt.", URL),
        ("# メンテナンス中\n\nただいまメンテナンスを行っています。しばらくお待ちください。", URL),
        ("Этот домен продаётся. Свяжитесь с владельцем.", URL),
        ("The service cannot handle your request at this time.", URL),
        (SERVER * 5, URL),
        ("# Acme\n\nContinue with your company account.", "https://sso.acme.test/start?to=1"),
        ("# Acme manual\n\nRead about the client, retries and timeouts.", "https://acme.test/v2/"),
    ],
)
def test_another_page_is_refused(old, new, url):
    with pytest.raises(FetchError, match="another page") as raised:
        check(old, new, url)
    assert raised.value.status is None


@pytest.mark.parametrize("path", ["/", "/docs", "/docs/index.html", "/docs/?from=retries"])
def test_a_redirect_to_a_front_page_means_that_the_page_is_gone(path):
    with pytest.raises(FetchError) as raised:
        check(ENGLISH, "# Acme\n\nWelcome to the manual.", f"https://acme.test{path}")
    assert raised.value.status == 404


@pytest.mark.parametrize(
    ("old", "new", "url"),
    [
        (ENGLISH, "# Retries\n\nRemoved in version 4. Use a transport adapter.", URL),
        (ENGLISH, "# Retries\n\nSince 4.0 this belongs with your own transport adapter.", URL),
        (ENGLISH, f"# Handling failure\n\n{BODY}", URL),
        (ENGLISH, f"# Handling failure\n\n{REWORDED}", URL),
        (ENGLISH, f"# Retries and backoff\n\n{REWORDED}", "https://acme.test/guide/backoff"),
        (ENGLISH, f"# Networking\n\n{SERVER * 9}\n\n{BODY}", "https://acme.test/guide/net"),
        (ENGLISH, f"# Retries\n\n{REWORDED}", f"{URL}/index.html"),
        (JAPANESE, JAPANESE.replace("再試行", "リトライ").replace("二倍", "三倍"), URL),
        ("# Release 1.2\n\nAdds pools.", "# Release 1.3\n\nFixes a leak.", URL),
        ("# Back soon\n\nWe are upgrading.", ENGLISH, URL),
    ],
)
def test_a_new_version_is_taken(old, new, url):
    assert check(old, new, url) is None


def test_a_notice_under_the_same_heading_is_refused_if_that_is_the_sites_name():
    with pytest.raises(FetchError):
        check(f"# Acme\n\n{BODY}", "# Acme\n\nVolvemos enseguida.")


FOOTER = "Copyright Acme and its partners. Found a mistake? Tell us on the forum or write to us."


def on(subject, other):
    """A long page in the same words as any other page of its manual, but not the same phrases."""
    shared = BODY.split()[::other]
    return f"# Client {subject}\n\n" + " ".join(f"{word} {subject}" for word in shared * 3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Limits\n\nAt most ten jobs.", SERVER),
        (ENGLISH, "# Retries\n\nWartungsarbeiten: Wir sind bald wieder für Sie da."),
        (f"# Acme manual\n\n{BODY}", SERVER.replace("It works", "Acme manual")),
        (f"{ENGLISH}\n\n{FOOTER}", f"# Wartung\n\nBald zurück.\n\n{FOOTER}"),
        (on("pools", 1), on("cookies", -1)),
    ],
    ids=["short page", "same heading", "site's name", "same footer", "same manual"],
)
def test_what_a_site_has_on_every_page_makes_no_new_version(old, new):
    with pytest.raises(FetchError, match="another page"):
        check(old, new)


def test_a_page_with_a_longer_heading_may_be_written_afresh():
    assert check(ENGLISH, SERVER.replace("It works", "Retries and backoff")) is None


LONG = f"# Retries\n\n{BODY}\n\n{REWORDED}\n\n" + "\n\n".join(
    f"Case {name}: the {name} adapter counts its attempts, and reports each to the {name} hook."
    for name in ("disk", "file", "pipe", "pool", "queue", "socket", "stream", "timer", "web")
)
NOTICES = [
    "We are down for scheduled maintenance, and will be back shortly.",
    "Please [sign in](https://acme.test/login) to read this page.",
    "You have sent too many requests. The client may try again in 60 seconds.",
    "This page is temporarily unavailable while we move our servers to a new home. Our team is "
    "working hard on it, and your account and data are safe. Please check back in an hour.",
]


@pytest.mark.parametrize("old", [ENGLISH, LONG, f"{ENGLISH}\n\n{FOOTER * 9}"])
@pytest.mark.parametrize("heading", ["Retries", "Retries | Acme"])
@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_under_the_pages_own_heading_is_refused(old, heading, notice):
    footer = FOOTER * 9 if FOOTER in old else ""
    with pytest.raises(FetchError, match="another page"):
        check(old, f"# {heading}\n\n{notice}\n\n{footer}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LONG, "# Retries\n\nOur hamsters need a nap, and the client has to wait for them."),
        (LONG, f"{ENGLISH}\n\nSubscribe to read the rest."),
        (JAPANESE, "# 再試行\n\nただいまメンテナンスを行っています。しばらくお待ちください。"),
        (f"{LONG} Or try again.", "# Retries\n\nThe request failed. Try again."),
    ],
    ids=["unknown wording", "teaser", "Japanese", "the page's own words"],
)
def test_a_notice_need_not_be_plain(old, new):
    with pytest.raises(FetchError, match="another page"):
        check(old, new)


@pytest.mark.parametrize(
    "new",
    [
        "# Retries\n\nThis was removed. Write a transport adapter.",
        "# Retries\n\nSiehe [Transport](https://acme.test/transport).",
        "# Retries\n\nSince 4.0 this belongs with your own transport adapter.",
        ENGLISH,
        ENGLISH.replace("doubles", "triples"),
        f"{LONG}\n\n{NOTICES[0]}",
        LONG.replace(REWORDED, "Sign in first."),
    ],
)
def test_a_page_may_be_retired_or_shortened_or_carry_a_banner(new):
    assert check(LONG, new) is None


@pytest.mark.parametrize(
    "new", ["Deprecated. Use `store.subscribe(listener)`.", "Its name goes in quotation marks."]
)
def test_a_short_page_may_be_rewritten_in_words_like_a_notices(new):
    assert check("# Retries\n\nAdds a listener to the store.", f"# Retries\n\n{new}") is None


SHORT = "# Retries\n\nThe client sends a failed request again, up to `max_retries` times."


@pytest.mark.parametrize(
    "new",
    [
        "The client now stays within the server's rate limit.",
        "The rate limit is 100 calls per minute.",
        "We rate limit each key to ten calls a second.",
        "If you exceed the rate limit, the API answers Too Many Requests. Wait, and try again.",
        "Raises `Throttled` once the quota is used up.",
        "The queue also works offline.",
        "During maintenance, the API answers with status 503.",
        "Call `authorize()` to sign in with a token.",
        "## Quotas\n\n| Plan | Calls in a day |\n| --- | --- |\n| Free | 50 |",
        "Während einer Wartung gilt `max_retries` nicht.",
    ],
)
def test_a_short_page_may_come_to_explain_what_notices_announce(new):
    assert check(SHORT, f"# Retries\n\n{new}") is None


def test_a_long_page_may_move_to_one_on_such_a_subject():
    assert check(LONG, "# Retries\n\nMoved to [Rate limits](https://acme.test/limits).") is None


@pytest.mark.parametrize("old", [SHORT, ENGLISH, LONG])
@pytest.mark.parametrize(
    "notice",
    [
        *NOTICES,
        "Rate limit",
        "Rate limit exceeded for this client.",
        "Rate limit of 60 requests per minute reached for `203.0.113.7`.",
        "Your request hit the rate limit. If that happens often, write to support.",
        "Each client gets 60 requests a minute. Slow down.",
        "You are over the quota that applies to each client.",
        "If you have an account, sign in to read about `max_retries`.",
        "Every chapter on the client comes with a [plan](https://acme.test/subscribe).",
        "The client manual is offline for an upgrade.",
        "Scheduled maintenance: every request will fail for an hour.",
        "Request rate limited. Retry in 30 seconds.",
        "Rate limit: 60 requests per minute. Retry in 42 seconds.",
        "If you see this, the service is unavailable.",
        "Only users with a subscription can open the guide.",
        "Le client est en maintenance.",
        "De client is in onderhoud.",
    ],
)
def test_a_notice_may_use_the_words_of_a_manual(old, notice):
    with pytest.raises(FetchError, match="another page"):
        check(old, f"# Retries\n\n{notice}")
