from collections.abc import Sequence
from typing import Any, Literal, TypedDict

import click

from bonsai.cli.app import App
from bonsai.cli.batch import ErrorRow, each
from bonsai.cli.command import command
from bonsai.cli.located import Located, located, located_fields
from bonsai.cli.result import Result
from bonsai.cli.shapes import all_shown, shown
from bonsai.errors import BonsaiError, run
from bonsai.library.anatomy import Part, metadata, parts
from bonsai.library.cache import Cache, not_cached
from bonsai.library.lookup import Lookup, look_up
from bonsai.secrets import redact


class SectionData(TypedDict):
    cacheKey: str
    anchor: str
    headingPath: str
    tokenEstimate: dict[str, int]


class NoteData(TypedDict):
    cacheKey: str
    artifactType: str
    topic: str | None
    sourceUrls: list[str]


class InspectData(Located):
    status: Literal["hit", "miss"]
    metadata: dict[str, Any] | None
    sections: list[SectionData]


class MissData(InspectData):
    partOfExistingNote: NoteData | None


@command(output=InspectData | MissData | list[InspectData | MissData | ErrorRow])
@click.argument("urls", nargs=-1, required=True, metavar="URL_OR_KEY...")
def inspect(app: App, urls: tuple[str, ...]) -> Result:
    """Show an entry's metadata and sections."""
    cache = app.cache  # A broken config fails the call, not each row.
    return each(urls, lambda url: _inspect(cache, look_up(cache, url)))


def _inspect(cache: Cache, found: Lookup) -> Result:
    if found.entry is None:
        return _miss(cache, found)
    sections = parts(cache, found.entry)
    data: InspectData = {
        **located(found),
        "status": "hit",
        "metadata": metadata(found.entry),
        "sections": [_section(part) for part in sections],
    }
    return Result(data, lambda: _text(data, sections))


def _section(part: Part) -> SectionData:
    return {
        "cacheKey": part.key,
        "anchor": part.anchor,
        "headingPath": " > ".join(part.path),
        "tokenEstimate": {"compressed": part.compressed, "detailed": part.detailed},
    }


def _miss(cache: Cache, found: Lookup) -> Result:
    from bonsai.library.browse import citing

    url = found.url or ""
    data: MissData = {
        **located(found),
        "status": "miss",
        "metadata": None,
        "sections": [],
        "partOfExistingNote": None,
    }
    error = not_cached(url)
    if note := citing(cache, url):
        data["partOfExistingNote"] = {
            "cacheKey": note.key,
            "artifactType": note.artifact_type,
            "topic": shown(note.topic),
            "sourceUrls": all_shown(note.source_urls),
        }
        message = f"{redact(url)} has no entry of its own, but another lists it as a source."
        error = BonsaiError("CACHE_MISS", message, run("list", "--url", redact(url)))
    return Result(data, lambda: _text(data), error=error)


def _text(data: InspectData, sections: Sequence[Part] = ()) -> str:
    from bonsai.cli import human

    blocks = [human.fields(located_fields(data))]
    if data["metadata"]:
        meta = data["metadata"]
        hashes = {name: human.key(meta[name] or "") for name in ("cache_key", "content_hash")}
        fields = ((name, _plain(value)) for name, value in (meta | hashes).items())
        blocks.append(f"{human.bold('--- Metadata ---')}\n{human.fields(fields)}")
    if sections:
        heading = human.bold(f"--- Sections ({len(sections)}) ---")
        blocks.append("\n".join([heading, *map(human.section, sections)]))
    return "\n\n".join(blocks)


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
