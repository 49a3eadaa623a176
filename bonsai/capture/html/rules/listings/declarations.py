"""API entries whose signature is a listing. The name that it declares becomes their title."""

from bonsai.capture.html.dom import Node, ancestors, attribute, create, text_of

# Scribble's target comes just before the name, and ocamldoc's holds it.
_TARGETS = (
    "a[name]:is([name^='(def.'],[name^='(form.'],[name^='(meth.']):is(.RBoxed *),"
    "span[id]:is([id^=VAL],[id^=TYPE],[id^=EXCEPTION],[id^=METHOD]):is(pre *)"
)
_WRAPPERS = "pre,.RBoxed,.SVInsetFlow"


def add_titles(root: Node) -> None:
    """Put an <x-entry> before each such listing, which a later rule makes a heading."""
    targets = root.css(_TARGETS)
    wrappers = {node.mem_id for node in root.css(_WRAPPERS)} - {root.mem_id} if targets else ()
    entries: dict[int, tuple[Node, str, dict[str, None]]] = {}
    for target in targets:
        around = [node for node in ancestors(target) if node.mem_id in wrappers]
        if around and (name := text_of(target) or text_of(target.next or target)):
            anchor = target.id or attribute(target, "name")
            entries.setdefault(around[-1].mem_id, (around[-1], anchor, {}))[2][name] = None
    for listing, anchor, names in entries.values():
        # Headings beside an entry are taken to belong to it, so it gets a parent of its own.
        listing.insert_before(parent := create(listing, "div"), move=True)
        parent.insert_child(entry := create(listing, "x-entry", id=anchor), move=True)
        entry.insert_child(create(listing, "code", ", ".join(names)), move=True)
