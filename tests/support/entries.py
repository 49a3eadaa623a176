"""Entries written straight to disk in the TypeScript Bonsai's dialect, to fill a cache quickly."""

from tests.support.user import days_ago, key_of


def put(user, url, text="Plain text.", *, title="A page", days=0, folder=None, **fields):
    """Store a fetched page that was last checked `days` ago, and give its path."""
    head = {
        "schema_version": 1,
        "artifact_type": "source",
        "source_url": url,
        "source_urls": [url],
        "normalized_url": url,
        "cache_key": key_of(url),
        "tier": "standard",
        "fetched_at": days_ago(days),
        "validated_at": days_ago(days),
        "capture_method": "static_fetch",
        "extraction_status": "extracted",
        "content_hash": key_of(text),
        "status": "active",
    } | fields
    lines = "".join(f"{name}:{_value(value)}\n" for name, value in head.items())
    parts = {"Summary": title, "Compressed": text, "Detailed": text, "Provenance": url}
    body = "\n\n".join(f"## {name}\n\n{part}" for name, part in parts.items())
    path = (folder or user.cache) / f"{head['cache_key']}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\n{lines}---\n\n{body}", "utf-8")
    return path


def _value(value):
    return "".join(f"\n  - {item}" for item in value) if isinstance(value, list) else f" {value}"


def listed(run):
    """The last segment of each row's first URL."""
    return [row["sourceUrls"][0].rpartition("/")[2] for row in run.data]
