"""Which docsets a project sees, and which version of a library stands for its name."""

import os
from collections.abc import Iterable
from functools import cached_property

from bonsai.errors import BonsaiError, ask
from bonsai.library.cache import Cache
from bonsai.library.docsets import names
from bonsai.library.docsets.choosing import saved
from bonsai.library.docsets.choosing.common_words import telling_names
from bonsai.library.docsets.choosing.dependencies import ProjectPackages
from bonsai.library.docsets.errors import LIBRARY_NOT_FOUND
from bonsai.library.docsets.records import Docset
from bonsai.library.docsets.storage.registry import DocsetRegistry
from bonsai.steps import Step
from bonsai.text.sanitize import one_line


class Available:
    """The project's dependencies and saved list, and all that the user has added.

    What was built for another project is not among them: a name and version that a clone claims
    say nothing about its files.
    """

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.project = cache.config.project
        self.registry = DocsetRegistry(cache)
        added = self.registry.added
        self.added = [d for place in (self.project, "") for d in added if d.confined_to == place]
        self.packages = ProjectPackages(cache)
        listed, self.refused = saved.read(cache)
        self.saved = [self._as_resolved(docset) for docset in listed]
        self.problems = [*self.refused, *self.packages.problems]
        """Sentences on what could not be read of the project."""
        self.remarks: list[str] = []
        """Sentences to show with the answer, gathered as libraries are chosen and opened."""
        self._saved = _by_key(self.saved)
        self._added = _by_key(self.added)

    def _as_resolved(self, item: Docset) -> Docset:
        """A saved package is only a name and version, until `add` or `sync` asks its registry."""
        if item.kind != "package":
            return item
        key = names.key(item.name)
        known = [*self.packages.docsets(key), *self._used.get(key, []), *self.added]
        found = (
            docset._replace(project="")
            for docset in known
            if (docset.source, names.key(docset.name)) == (item.source, key)
            and (item.version == names.LATEST or names.matches(item.version, docset.version))
        )
        return next(found, item)

    def adopt(self, item: Docset, resolved: Docset) -> Docset:
        """Let a registry's package stand for an item of the saved list."""
        self.saved = [resolved if docset == item else docset for docset in self.saved]
        self._saved = _by_key(self.saved)
        return resolved

    def remark(self, sentence: str) -> None:
        if (line := one_line(sentence, 400)) not in self.remarks:
            self.remarks.append(line)

    @cached_property
    def keys(self) -> list[str]:
        """The libraries that are in use without being named: indirect dependencies are not."""
        return list(dict.fromkeys([*self.packages.direct, *self._saved, *self._added]))

    @property
    def sites(self) -> list[Docset]:
        return [docset for docset in (*self.saved, *self.added) if docset.kind == "site"]

    def key_of(self, name: str) -> str | None:
        """The key of the library with this name or alias, if there is one."""
        key = names.key(name)
        if key in self._saved or key in self._added or key in self.packages.direct:
            return key
        by_alias = self.packages.key_of_alias(name) or self._added_aliases.get(key)
        if by_alias not in self.packages.direct and self.packages.docsets(key):
            return key
        return by_alias

    @cached_property
    def _added_aliases(self) -> dict[str, str]:
        """A product's other name is one for its manual, but may be another package's."""
        manuals = {names.key(d.name) for d in (*self.saved, *self.added) if d.kind != "package"}
        return {other: key for key in manuals for other in telling_names(key)} | {
            names.key(alias): names.key(d.name) for d in self.added for alias in d.aliases
        }

    @cached_property
    def _used(self) -> dict[str, list[Docset]]:
        return _by_key(self.registry.used_by(self.project))

    def was_used(self, key: str) -> bool:
        """Whether some version of this library has been built for the project."""
        return key in self._used

    def own(self, key: str) -> list[Docset]:
        """What the project itself names for a library: its package, and its saved sources."""
        return [*self.packages.docsets(key), *self._saved.get(key, [])]

    def versions(self, key: str) -> list[Docset]:
        """Every docset of a library: the project's own, the user's, and those before an upgrade."""
        current = [*self.own(key), *self._added.get(key, [])]
        earlier = reversed(self._used.get(key, []))
        return _one_of_each([*current, *earlier])

    def project_version(self, key: str) -> str | None:
        """The project's version of a library. What is installed wins over the saved list."""
        if installed := self.packages.docsets(key):
            return installed[0].version
        listed = [docset.version for docset in self._saved.get(key, [])]
        return names.newest(listed) if listed else None

    def current(self, key: str) -> list[Docset]:
        """The project's version of a library or, if it names none, the newest."""
        added = self._added.get(key, [])
        if version := self.project_version(key):
            listed = [
                each
                for each in self._saved.get(key, [])
                if names.may_describe(each.version, version)
            ]
            installed = self.packages.docsets(key)
            fitting = [each for each in added if self._fits(each, version, installed)]
            return _one_of_each([*installed, *listed, *fitting])
        # Two projects may each have added a folder under one name, with no version.
        local = [d for d in added if d.version == names.LOCAL and d.project == self.project]
        others = [d for d in added if d.version == names.LOCAL and d not in local]
        hidden = [docset for docset in others if local or self._is_installed_elsewhere(docset)]
        return _at_newest([docset for docset in added if docset not in hidden] or added)

    def is_current(self, docset: Docset) -> bool:
        """If not, nothing says which versions of its own dependencies go with it."""
        return any(docset.version == each.version for each in self.current(names.key(docset.name)))

    def _fits(self, added: Docset, version: str, installed: list[Docset]) -> bool:
        """Whether something that the user added answers along with the project's own version."""
        if installed and self._is_installed_elsewhere(added):
            return False
        # PyPI's `redis` is not npm's, even at the same version.
        if installed and added.package and all(d.source != added.source for d in installed):
            return False
        is_own = added.project == self.project
        return (names.may_describe if is_own else names.agree)(added.version, version)

    def _is_installed_elsewhere(self, added: Docset) -> bool:
        """Whether it is a folder among another project's packages, as a clone may bring."""
        folders = added.source.split(os.sep) if added.kind == "folder" else []
        is_installed = "node_modules" in folders or "site-packages" in folders
        return is_installed and added.project != self.project

    def named(self, name: str) -> list[Docset]:
        """The current docsets of the library with this name or alias, if there is one."""
        key = self.key_of(name)
        docsets = self.current(key) if key else []
        self.explain(docsets)
        return docsets

    def default(self) -> list[Docset]:
        """The current docsets of every library but the indirect dependencies."""
        return [docset for key in self.keys for docset in self.current(key)]

    def explain(self, docsets: Iterable[Docset]) -> None:
        """Note what a reader should know about how these versions were chosen."""
        for key, chosen in _by_key(docsets).items():
            for docset in chosen:
                for sentence in docset.package.remarks if docset.package else ():
                    self.remark(sentence)
            versions = {docset.version for docset in chosen}
            if (
                names.LATEST in versions
                and (own := self.project_version(key)) != names.LATEST
                and own
            ):
                self.remark(
                    f"The manual added as {chosen[0].name}@latest may describe a version "
                    f"other than this project's {own}."
                )
            others = [each for each in self._added.get(key, []) if each.version not in versions]
            if others and not self.project_version(key):
                self.remark(
                    f"Using {chosen[0].label}, the newest here, because the project names no "
                    f"version. There is also {_listed(others)}."
                )

    def find(self, label: str) -> list[Docset]:
        """The docsets that `NAME` or `NAME@VERSION` means. Raises LIBRARY_NOT_FOUND."""
        name, version = names.split(label)
        ecosystem, _, name = name.rpartition(":")
        key = self.key_of(name) or names.key(name)
        every = [each for each in self.versions(key) if ecosystem in ("", each.source)]
        current = [each for each in self.current(key) if ecosystem in ("", each.source)]
        if version is None and current:
            self.explain(current)
            return current
        # The project's own release is what `4` means here, even if a later 4 is cached.
        is_own = version and any(names.matches(version, each.version) for each in self.own(key))
        if is_own and (found := [d for d in current if names.agree(version or "", d.version)]):
            self.explain(found)
            return found
        if version and (found := [d for d in every if names.matches(version, d.version)]):
            return _at_newest(found)
        if ecosystem and every and not version:
            return _at_newest(every)
        raise self._not_found(name, version, every)

    def _not_found(self, name: str, version: str | None, every: list[Docset]) -> BonsaiError:
        typed = one_line(f"{name}@{version}" if version else name, 80)
        if every:
            message = f"There is no documentation for {typed}. There is {_listed(every)}."
        else:
            from difflib import get_close_matches

            near = get_close_matches(names.key(name), {*self.keys, *self.packages.keys}, cutoff=0.8)
            message = f"{typed} is not a dependency of this project, and has not been added."
            message += f" Did you mean {' or '.join(near)}?" if near else ""
            message = " ".join([message, *self.problems])
        ecosystem = next((each.source for each in every if each.package), None)
        if ecosystem and version and names.is_valid(every[0].name, version):
            step = Step("add", f"{ecosystem}:{every[0].name}@{version}")
            return BonsaiError(LIBRARY_NOT_FOUND, message, self.cache.storing(step))
        return BonsaiError(LIBRARY_NOT_FOUND, message, Step("libs"))

    def not_built(self, docset: Docset) -> BonsaiError:
        """For a docset whose source cannot be read without the network."""
        message = f"The documentation of {docset.label} from {docset.target} is not downloaded."
        if docset in self.saved or docset in self.added:
            return BonsaiError(LIBRARY_NOT_FOUND, message, self.cache.storing(Step("sync")))
        adding = self.cache.storing(Step("add", docset.target))
        step = adding if docset.package else ask("Add it with `bonsai add`.")
        return BonsaiError(LIBRARY_NOT_FOUND, message, step)


def _at_newest(docsets: list[Docset]) -> list[Docset]:
    """Those of the newest version. The manual of `4` goes with the package of `4.28.1`."""
    newest_first = sorted(docsets, key=lambda docset: names.order(docset.version), reverse=True)
    return [each for each in newest_first if names.agree(each.version, newest_first[0].version)]


def _by_key(docsets: Iterable[Docset]) -> dict[str, list[Docset]]:
    groups: dict[str, list[Docset]] = {}
    for docset in docsets:
        groups.setdefault(names.key(docset.name), []).append(docset)
    return groups


def _one_of_each(docsets: list[Docset]) -> list[Docset]:
    """The first of each source and version, so that no page is found twice."""
    first: dict[tuple[str, ...], Docset] = {}
    for docset in docsets:
        first.setdefault((docset.version, docset.kind, docset.source, docset.path), docset)
    return list(first.values())


def _listed(docsets: list[Docset]) -> str:
    ordered = sorted(docsets, key=lambda docset: names.order(docset.version))
    return ", ".join(dict.fromkeys(docset.label for docset in ordered))
