"""Whether a fetch of a URL would be refused before any request."""

from bonsai import urls
from bonsai.capture.guard import check_host
from bonsai.config import keys
from bonsai.library.cache import Cache


def check_url(cache: Cache, url: str) -> str:
    normalized = urls.normalize(url)
    if cache.store.find(normalized) is None:
        check_host(normalized, tuple(cache.config[keys.ALLOW_HOSTS]))
    return normalized
