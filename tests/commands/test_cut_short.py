"""An answer that states no length may have been cut anywhere."""

import pytest

from bonsai.capture.records import Page
from bonsai.errors import FetchError
from bonsai.library.fetching.wrong_pages import check_same_page
from bonsai.store.entry import Entry, Meta

TEXT = """# Pools

A pool keeps connections open, so that the next request to the same host need not wait for one.
See [the limits](https://acme.test/limits) before you change its size.

```python
pool = Pool(size=10)
```

The size is 10, and an idle connection is closed after 90 seconds.
"""
START = TEXT[: TEXT.index("```")]


def sending(*texts, type="text/markdown", headers=""):
    """Answers with each text in turn, and then goes on with the last."""
    waiting = list(texts)

    def answer(handler):
        text = waiting.pop(0) if waiting[1:] else waiting[0]
        head = f'HTTP/1.0 200 OK\r\nContent-Type: {type}\r\nETag: "1"\r\n{headers}\r\n'
        handler.wfile.write(f"{head}{text}".encode())

    return answer


@pytest.mark.parametrize(
    "reply",
    [
        sending(START, TEXT),
        sending(TEXT, START, type="text/plain", headers="Content-Encoding: identity\r\n"),
        sending(TEXT[: TEXT.index("size=")]),
    ],
    ids=["first download", "second download", "open fence"],
)
def test_a_cut_is_not_stored(user, web, reply):
    url = web.add("/pools.md", reply)
    assert "cut short" in user.run(url).err
    assert user.json("show", url).failure == (1, "CACHE_MISS")


@pytest.mark.parametrize("type", ["text/markdown", "text/x-python"])
def test_the_start_of_a_page_replaces_it_only_if_confirmed(user, web, type):
    url = web.add("/pools", sending(TEXT, type=type))
    user.json(url)
    web.add("/pools", sending(TEXT.replace("90 seconds", "a day"), type=type))
    assert user.json("refresh", "--force").data["changed"] == 1
    web.add("/pools", sending(START, type=type))
    assert user.json("refresh", "--force").data["failed"] == 1
    assert "after a day" in user.run("show", url).out
    assert not any("if-none-match" in request.headers for request in web.requests)

    web.add("/pools", START, type=type)
    assert user.json("refresh", "--force").data["changed"] == 1


@pytest.mark.parametrize(("edited", "first_cut"), [(TEXT, 3), (TEXT.replace("Pools", "Pool"), 100)])
def test_a_cut_at_any_place_is_refused(edited, first_cut):
    url = "https://acme.test/pools"
    cached = Entry(Meta(normalized_url=url), "Pools", "", TEXT.strip(), "")
    for end in range(first_cut, edited.index("s.\n", -5)):
        with pytest.raises(FetchError, match="cut short"):
            check_same_page(cached, Page(url, "Pools", edited[:end], open_ended=True))
