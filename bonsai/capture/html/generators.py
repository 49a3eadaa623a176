"""What is known of site generators. The general rules work without any of it."""

import re
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from bonsai.capture.html.dom import Node, attribute, holds


class Generator(NamedTuple):
    name: str = ""
    """Found in the page's generator tag."""
    marker: str = ""
    """Selects something that only this generator's pages have."""
    engine: str | None = None
    framework: str | None = None
    content: str = ""
    """Selects the element that holds the page's own text."""
    chrome: str = ""
    """Selects controls inside that element."""
    entries: str = ""
    """Selects the signatures of API entries that are neither headings nor terms."""
    signatures: str = ""
    """Selects other signatures, which are code but not sections."""
    route: Literal["", "file", "index"] = ""
    """Serves /a/b as /a/b.md. For /a/b/, "file" means /a/b.md and "index" means /a/b/index.md."""


_STATIC = "generated-static"

# The first match wins, so a theme comes before the engine that it runs on.
GENERATORS = (
    Generator("vitepress", "#VPContent", "vitepress", content="main .vp-doc", route="index"),
    Generator("starlight", ".sl-markdown-content", "starlight", chrome=".sl-banner"),
    Generator("docusaurus", "#__docusaurus", "docusaurus", content=".theme-doc-markdown"),
    Generator("mintlify", "", "next", "mintlify", "#content-area", route="file"),
    Generator("nextra", ".nextra-toc,.nextra-content", "next", "nextra"),
    Generator("fumadocs", "#nd-page", "next", "fumadocs", "#nd-page article,article#nd-page"),
    Generator("gitbook (", "", "next", "gitbook", route="file"),
    Generator("gitbook", "", _STATIC, "gitbook", ".markdown-section"),
    Generator("", "meta[name=readme-deploy]", "spa", "readme", route="file"),
    Generator("redoc", "redoc,.redoc-wrap", "spa", "redocly", ".api-content"),
    Generator("", "script[src*=docsify]", "spa", "docsify", ".markdown-section"),
    Generator("rspress", "", _STATIC, "rspress", ".rspress-doc"),
    Generator("vuepress", "", _STATIC, "vuepress", ".theme-default-content,[vp-content]"),
    Generator("mkdocs-material", "", _STATIC, "material-mkdocs", ".md-content__inner"),
    Generator("mkdocs", "#mkdocs-search-query", _STATIC, "mkdocs"),
    Generator("sphinx", "script[src*='_static/doctools']", _STATIC, "sphinx", "#yui-main"),
    Generator("", "script[src*=just-the-docs]", _STATIC, "just-the-docs"),
    Generator("", ".td-content", _STATIC, "docsy", ".td-content", ".feedback--title"),
    Generator(
        "rustdoc",
        engine=_STATIC,
        content="#main-content",
        chrome=".out-of-band,.sub-heading,.notable-traits,summary.hideme,a.src,.srclink,"
        ".test-arrow,.information,a.tooltip,rustdoc-toolbar",
        entries=".structfield[id],div.variant[id]:not(:has(h3))",
    ),
    Generator(
        "javadoc", engine=_STATIC, chrome=".table-tabs,caption .tabEnd,caption:has(.tableTab)"
    ),
    Generator(
        "doxygen",
        engine=_STATIC,
        chrome="#top,#side-nav,#nav-path,#MSearchSelectWindow,#MSearchResultsWindow,.ttc,"
        ".header .summary,.ingroups,address.footer",
    ),
    Generator(
        "",
        "#package-header",
        _STATIC,
        content="#content",
        chrome="#synopsis,a.link",
        entries=".top>p.src",
        signatures=".subs p.src,td.src",
    ),
    Generator("pdoc", engine=_STATIC, chrome=".view-source-button", entries="main .attr"),
    Generator(
        "",
        ".method-click-advice",
        _STATIC,
        chrome=".method-click-advice",
        entries=".method-heading",
    ),
    Generator("", "#mbrsel", _STATIC, content="#content", chrome="#mbrsel,.morelinks,.big-circle"),
    Generator("", ".tocset+.maincolumn", _STATIC, content=".maincolumn>.main"),
    Generator("", ".tsd-page-title", _STATIC, content=".col-content"),
    Generator("", "#mw-content-text", content="#mw-content-text", chrome=".navbox,.noprint"),
    Generator("", "#apicontent", _STATIC, content="#apicontent"),
    Generator("", "script[src*='/_next/']", "next"),
)
_UNKNOWN = Generator()
_ANY_MARKER = ",".join(row.marker for row in GENERATORS if row.marker)


def recognise(document: Node) -> Generator:
    tags = document.css("meta[name=generator i]")
    declared = " ".join(attribute(tag, "content") for tag in tags).lower()
    if named := next((row for row in GENERATORS if row.name and row.name in declared), None):
        return named
    marked = document.css(_ANY_MARKER)
    for row in GENERATORS:
        if row.marker and any(holds(node, row.marker) for node in marked):
            return row
    return Generator(engine=_STATIC) if declared else _UNKNOWN


def markdown_route(generator: Generator, url: str) -> str | None:
    if not generator.route:
        return None
    parts = urlsplit(url)
    path = re.sub(r"\.html?$", "", parts.path)
    if path.endswith("/") or not path:
        stem = path.rstrip("/")
        path = stem if stem and generator.route == "file" else f"{stem}/index"
    return parts._replace(path=f"{path}.md", query="", fragment="").geturl()
