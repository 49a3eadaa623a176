"""Library names and versions, as they are typed and compared."""

import re
from collections.abc import Iterable

from bonsai.errors import BonsaiError, ask
from bonsai.library.docsets.errors import INVALID_LIBRARY
from bonsai.text.sanitize import one_line

LONGEST = 214
"""npm's limit on a name, which is the highest of any registry."""
LOCAL, LATEST = "local", "latest"
"""The version of a folder, and of a site or repository, that was added without one."""
_SAME_PRODUCT = (
    ("postgres", "postgresql"),
    ("node", "nodejs"),
    ("next", "nextjs"),
    ("go", "golang"),
    ("torch", "pytorch"),
    ("sklearn", "scikit-learn"),
    ("tailwind", "tailwindcss"),
    ("kubernetes", "kubectl"),
    ("jinja", "jinja2"),
    ("drizzle", "drizzle-orm"),
    ("sqlite", "sqlite3"),
)


def split(label: str) -> tuple[str, str | None]:
    """The name and version in `zod@3` or `@types/node@22`."""
    label = label.strip()
    name, _, version = label[1:].partition("@")
    return (label[:1] + name).strip(), version.strip() or None


def is_valid(name: str, version: str) -> bool:
    """Whether both can stand in a citation, a command line and a prompt as they are."""
    return bool(
        len(name) + len(version) <= LONGEST
        and re.fullmatch(r"@?\w[\w.~+/-]*", name)
        and re.fullmatch(r"\w[\w.~+!-]*", version)
    )


def check(name: str, version: str) -> None:
    if not is_valid(name, version):
        raise BonsaiError(
            INVALID_LIBRARY,
            f"{one_line(f'{name}@{version}', 80)!r} is not a library's name and version.",
            ask("Give --lib letters, digits, dots and hyphens, such as --lib fastify@4.28."),
        )


def key(name: str) -> str:
    """The same for spellings that registries treat as one, such as `PyYAML` and `pyyaml`."""
    return name.casefold().replace("_", "-").replace(".", "-")


def of_product(key: str) -> tuple[str, ...]:
    """Every usual name of the product that has this one."""
    return next((group for group in _SAME_PRODUCT if key in group), (key,))


def is_numbered(version: str) -> bool:
    return _bare(version)[:1].isdigit()


def matches(wanted: str, version: str) -> bool:
    """Whether `version` is `wanted`, or a release under that major or minor."""
    wanted, version = _bare(wanted).removesuffix(".x").removesuffix(".x"), _bare(version)
    return version.startswith(wanted) and not version[len(wanted) :][:1].isdigit()


def agree(one: str, other: str) -> bool:
    """Whether two versions can mean one release, as `4` and `4.28.1` can."""
    return matches(one, other) or matches(other, one)


def may_describe(version: str, project_version: str) -> bool:
    """Whether documentation that is said to be of `version` can be that of the project's."""
    return agree(version, project_version) or version in (LOCAL, LATEST)


def is_version_folder(name: str) -> bool:
    """Whether a part of a path or URL is a version, such as `v4.28.x`, and not a year."""
    return bool(re.fullmatch(r"v?[0-9]{1,3}(\.([0-9]+|x)){0,2}", name))


def newest(versions: Iterable[str]) -> str:
    return max(versions, key=order)


def order(version: str) -> tuple[bool, list[int], bool, list[tuple[int, str]]]:
    """A sort key. A pre-release comes before its release, and `latest` after every number."""
    release, suffix = re.findall(r"^([0-9.]*)(.*)", _bare(version))[0]
    is_final = not suffix or suffix.startswith(("post", "+", "x"))
    parts = [(int(digits or 0), word) for digits, word in re.findall(r"([0-9]+)|([a-z]+)", suffix)]
    return not release, [int(part) for part in release.split(".") if part], is_final, parts


def _bare(version: str) -> str:
    version = version.casefold()
    return version[1:] if version[:1] == "v" and version[1:2].isdigit() else version


def is_library_page(text: str) -> bool:
    """Whether `text` cites a page of a docset, as `NAME@VERSION/path` does."""
    return is_citation(text) and "/" in (split(text)[1] or "")


def is_citation(text: str) -> bool:
    """Whether `text` starts with `NAME@VERSION`, as a docset's page does and a URL does not."""
    name, version = split(text)
    return is_valid(name, (version or "").partition("/")[0].partition("#")[0])
