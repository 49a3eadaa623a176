"""Building a site to crawl, and reading back what a crawl stored."""

import re

from tests.support.web import FILLER, Reply, page


def article(name, *links, text="", head=""):
    """A page of its own, whose links are all in its navigation."""
    body = f"<p>All about {name}. {FILLER}</p><h2 id='usage'>Usage</h2><p>Call {name}. {text}</p>"
    navigation = "".join(f'<a href="{link}">Go</a> ' for link in links)
    html = page(f"Guide to {name}", body).replace("</nav>", f"{navigation}</nav>")
    return html.replace("</head>", f"{head}</head>")


def publish(web, links):
    """Serve a page at each path of `links`, linking where it says. Gives the first one's URL."""
    return [web.add(path, article(path, *to), etag='"1"') for path, to in links.items()][0]  # noqa: RUF015


def redirect(to):
    return Reply(status=301, headers={"Location": to})


def stored(folder):
    """The text of each entry, less its times, by the path of its URL."""
    texts = (path.read_text("utf-8") for path in folder.glob("*.md"))
    return {
        re.search(r"normalized_url: \W?http://[^/]+([^\s\"']+)", text)[1]: re.sub(
            r"\d{4}-\d\d-\d\dT[\d:.]+Z", "", text
        )
        for text in texts
    }


def downloads(web):
    """The paths that were answered with a page since the last call."""
    paths = [request.path for request in web.requests if request.status == 200]
    web.requests.clear()
    return sorted(paths)
