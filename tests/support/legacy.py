"""Files as the TypeScript Bonsai writes them: raw values, and no escaping."""

from tests.support.user import days_ago, key_of


def legacy_text(url, text, *, key=None, title="A title", days=0, **fields):
    head = {
        "schema_version": 1,
        "artifact_type": "source",
        "source_url": url,
        "source_urls": f"\n  - {url}",
        "normalized_url": url,
        "cache_key": key or key_of(url),
        "topic": "",
        "tags": "",
        "tier": "standard",
        "ttl": "",
        "fetched_at": days_ago(days),
        "validated_at": days_ago(days),
        "capture_method": "static_fetch",
        "extraction_status": "extracted",
        "content_hash": key_of(text),
        "token_estimate": "\n  compressed: 1\n  detailed: 1",
        "status": "active",
    } | fields
    lines = "".join(f"{name}: {value}\n" for name, value in head.items())
    return (
        f"---\n{lines}---\n\n## Summary\n\n{title}\n\n## Compressed\n\n{text}\n\n"
        f"## Detailed\n\n{text}\n\n## Provenance\n\nFetched from {url}"
    )


def write_legacy(folder, url, text, *, key=None, suffix=".md", **fields):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key or key_of(url)}{suffix}"
    path.write_text(legacy_text(url, text, key=key, **fields), "utf-8")
    return path


def write_section(folder, url, anchor, **fields):
    return write_legacy(
        folder,
        url,
        f"## {anchor}\n\nPart of the page.",
        key=key_of(f"{key_of(url)}#{anchor}"),
        artifact_type="section",
        parent_cache_key=key_of(url),
        section_heading_path=f"[{anchor}](https://x.test): `a` & b",
        **fields,
    )
