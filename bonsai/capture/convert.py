"""From an answer's bytes to a clean page. All CPU and no I/O, so a worker process can run it."""

from w3lib.encoding import html_to_unicode

from bonsai.capture.html import Extraction, extract
from bonsai.capture.html.verdicts import Verdict
from bonsai.capture.media import Unreadable, kind_of, media_type
from bonsai.capture.records import Converter, Page, Response
from bonsai.markdown import suspicious
from bonsai.markdown.hygiene import clean, one_line


def convert(response: Response, converter: Converter | None) -> Extraction:
    found = _read(response, converter)
    return found._replace(page=cleaned(found.page))


def cleaned(page: Page) -> Page:
    markdown = clean(page.markdown)
    title = one_line(page.title)
    notes = (*map(one_line, page.notes), *suspicious.notes(f"{title}\n\n{markdown}"))
    return page._replace(title=title, markdown=markdown, notes=tuple(dict.fromkeys(notes)))


def _read(response: Response, converter: Converter | None) -> Extraction:
    kind, url = kind_of(response), response.url
    if kind == "pdf":
        from bonsai.capture.pdf import pdf_page

        return _bare(pdf_page(response.body, url), "content")
    _, text = html_to_unicode(response.headers.get("content-type"), response.body, url=url)
    if text.count("\0", 0, 1024) > 2:
        raise Unreadable(url, f"binary data sent as {media_type(response) or 'no type'}")
    if kind == "html":
        return extract(text, url, converter)
    from bonsai.capture.text import says_not_found, text_page

    text = clean(text)
    page = text_page(text, url, kind)
    if says_not_found(text, kind):
        return _bare(page, "not_found")
    return _bare(page, "content" if text.strip() else "empty")


def _bare(page: Page, verdict: Verdict) -> Extraction:
    """Only HTML points to other sources."""
    return Extraction(page, verdict, None, None, None, None)
