"""From a page's HTML to its Markdown, and to what the page says about itself."""

from bonsai.capture.html.extraction import Extraction, extract

__all__ = ["Extraction", "extract"]
