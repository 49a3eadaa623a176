"""Content that a browser moves into place: React's streamed segments and declared shadow roots."""

import re

from bonsai.capture.html.dom import Node, attribute, children, create, is_inside, remove, replace

_PLACEMENT = re.compile(r"""\$R([CSR])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")
_MAX_SHADOW_DEPTH = 32


def assemble(document: Node) -> None:
    _place_segments(document)
    for _ in range(_MAX_SHADOW_DEPTH):
        templates = document.css("template[shadowrootmode]")
        if not templates:
            break
        for template in templates:
            _attach_shadow(template)


def _place_segments(document: Node) -> None:
    segments = {node.id: node for node in document.css("[hidden][id*='S:']")}
    if not segments:
        return
    slots = {node.id: node for node in document.css("template[id]")}
    placements = {name: (name or "").replace("S:", "B:") for name in segments}
    for script in document.css("script"):
        for call, first, second in _PLACEMENT.findall(script.text()):
            placements.update({first: second} if call == "S" else {second: first})
    for name, slot_name in placements.items():
        segment, slot = segments.get(name), slots.pop(slot_name, None)
        if segment is not None and slot is not None and not is_inside(slot, segment):
            if "B:" in slot_name:
                _remove_fallback(slot)
            for node in list(children(segment)):
                slot.insert_before(node, move=True)
            remove(segment)


def _remove_fallback(slot: Node) -> None:
    """The placeholder runs to the comment that closes its boundary."""
    depth = 0
    while (node := slot.next) is not None:
        comment = (node.comment_content or "") if node.is_comment_node else ""
        depth += comment.startswith("$") - (comment == "/$")
        if depth < 0:
            return
        remove(node)


def _attach_shadow(template: Node) -> None:
    host = template.parent
    if host is None:
        return
    markup = template.html or ""
    shadow = create(template, "span")
    shadow.inner_html = markup[markup.index(">") + 1 : -len("</template>")]
    remove(template)
    light: dict[str, list[Node]] = {}
    for child in list(host.iter(include_text=True)):
        name = attribute(child, "slot") if child.is_element_node else ""
        light.setdefault(name, []).append(child)
        remove(child)
    for slot in shadow.css("slot"):
        if assigned := light.pop(attribute(slot, "name"), None):
            replace(slot, filled := create(slot, "span"))
            for child in assigned:
                filled.insert_child(child, move=True)
    host.insert_child(shadow, move=True)
