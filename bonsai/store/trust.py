"""What an entry's file says about its own text is believed only if this machine wrote it."""

from collections.abc import Iterable

from bonsai.store.entry import AS_GIVEN, Entry

SUSPICIOUS = "quality:suspicious"


def compressed_text(entry: Entry, level: str) -> str:
    """The Detailed part at this level of compression.

    The stored Compressed part saves a parse, but a clone's may say anything, and the TypeScript
    Bonsai's has lost sentences. That tool does not record a level.
    """
    meta = entry.meta
    if meta.compression == AS_GIVEN:
        return entry.detailed
    is_own = entry.storage == "global" and meta.compression == level and not entry.edited
    if is_own or (level == "conservative" and entry.compressed == entry.detailed):
        return entry.compressed
    from bonsai.markdown.compress import compress

    return compress(entry.detailed, level)


def is_suspicious(quality_notes: Iterable[str]) -> bool:
    return any(note.startswith(SUSPICIOUS) for note in quality_notes)


def with_own_judgement(entry: Entry) -> Entry:
    """The entry, flagged as suspicious or not by its text alone."""
    from bonsai.text import injection

    others = (note for note in entry.meta.quality_notes if not note.startswith(SUSPICIOUS))
    own = injection.notes(entry.detailed) or injection.notes(entry.title)
    return entry._replace(meta=entry.meta._replace(quality_notes=(*others, *own)))
