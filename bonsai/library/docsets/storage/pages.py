"""Finding the page that a citation such as `httpx@0.28.1/README.md` names."""

import re

from bonsai.errors import BonsaiError
from bonsai.library.cache import Cache
from bonsai.library.docsets.choosing.available import Available
from bonsai.library.docsets.records import split_citation
from bonsai.library.docsets.storage import database
from bonsai.library.docsets.storage.opening import opened
from bonsai.steps import Step
from bonsai.store.entry import Entry
from bonsai.text.sanitize import one_line


def entry(cache: Cache, citation: str) -> Entry:
    """The page, with any `#anchor` ignored. Raises LIBRARY_NOT_FOUND or CACHE_MISS."""
    label, path = split_citation(citation)
    available = Available(cache)
    with opened(available, available.find(label)) as indexes:
        for sentence in available.remarks:
            cache.reporter.warn(sentence)
        for _, db in indexes:
            if found := database.find(db, path):
                return found
        known = {
            p: docset for docset, db in indexes for (p,) in db.execute("SELECT path FROM pages")
        }
    from difflib import get_close_matches

    same_name = [p for p in known if p.lower().endswith(path.lower())] if path else []
    near = same_name[:3] or get_close_matches(path, known, cutoff=0.75)
    steps = [Step("show", known[p].citation(p)) for p in near]
    words = " ".join(re.findall(r"\w+", path.rpartition("/")[2].partition(".")[0])) or "overview"
    steps.append(Step("query", words, lib=(label,)))
    problem = f"has no page {one_line(path, 200)}" if path else "is a library, and not a page of it"
    raise BonsaiError("CACHE_MISS", f"{label} {problem}.", steps[0], steps)
