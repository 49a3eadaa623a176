"""Every index, for the jobs that look after them all."""

from bonsai.library.cache import Cache
from bonsai.store.catalog import CATALOG
from bonsai.store.index import Index
from bonsai.store.keywords import KEYWORDS
from bonsai.store.passages import PASSAGES


def indexes(cache: Cache) -> list[Index]:
    facets = CATALOG, KEYWORDS, PASSAGES
    return [Index(cache.store, facet, cache.reporter.progress) for facet in facets]
