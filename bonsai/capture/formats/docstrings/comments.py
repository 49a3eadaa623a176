"""Documentation comments that are Markdown, or nearly: JSDoc, rustdoc and Go's."""

import re

from bonsai.capture.formats import writing
from bonsai.capture.formats.line_blocks import FENCE, closing_line, dedent, dedented, indented_end
from bonsai.capture.formats.sphinx.labels import typed

_TAG = re.compile(r"\s*@([A-Za-z]+)(?:\s+|$)(.*)")
_INLINE_TAG = re.compile(r"\{@(?:link(?:code|plain)?|code)\s+([^\s|{}]++)[\s|]*+([^{}]*+)\}")
_PARAMETER = re.compile(r"(\[(?:[^\[\]]|\[[^\[\]]*\])*+\]|\S+)\s*(?:- )?(.*)", re.DOTALL)
_NAMING_TAGS = ("param", "arg", "argument", "property", "prop", "template", "typeparam")
_PROSE_TAGS = ("description", "desc", "summary", "remarks", "classdesc")
_TOOL_TAGS = ("name", "category", "public", "function", "method", "memberof", "module", "api")
_LABELS = {"return": "Returns", "exception": "Throws", "defaultvalue": "Default"}
_RUST_FLAGS = re.compile(r"(?:(?:rust|ignore|no_run|should_panic|compile_fail|edition\d+)[, ]*)*")


def markdown(text: str, language: str) -> str:
    """Headings become bold and every fence is closed, so that the next symbol keeps its section."""
    lines = dedented(text.split("\n"))
    written, at = [], 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if fence := FENCE.match(line):
            end = closing_line(lines, at, fence[2]) + 1
            code, name = dedented(lines[at + 1 : end - 1]), fence[3].strip()
            if language == "rust" and _RUST_FLAGS.fullmatch(name):
                code, name = [each for each in code if not re.match(r"\s*#(?: |$)", each)], "rust"
            block = writing.fenced("\n".join(code), name)
            line = "\n".join(each and fence[1] + each for each in block.split("\n"))
        elif language == "go" and line.startswith("\t"):
            end = max(indented_end(lines, at), end)
            line = writing.fenced("\n".join(dedented(lines[at:end])))
        elif re.match(" {0,3}#{1,6} ", line):
            line = writing.bold(line.lstrip("# "))
        elif re.fullmatch(r" {0,3}(?:-+|=+) *", line):
            line = ""
        written.append(line)
        at = end
    return "\n".join(written).strip()


def jsdoc(comment: str) -> str:
    text = comment.strip()
    if text.startswith("/*"):
        text = re.sub(r"(?m)^[ \t]*\* ?", "", text[2:].removesuffix("*/"))
    text = _INLINE_TAG.sub(_inline_tag, text)
    parts: list[str] = []
    for tag, lines in _tagged(dedented(text.split("\n"))):
        block = _block(tag, "\n".join(lines).strip("\n")) if lines else ""
        if block and parts and block.startswith("- ") and parts[-1].startswith("- "):
            parts[-1] += f"\n{block}"
        elif parts and tag.lower() in _PROSE_TAGS and f"{block}\n".startswith(f"{parts[-1]}\n"):
            parts[-1] = block  # A description often starts by repeating the summary.
        elif block:
            parts.append(block)
    return writing.joined(parts)


def _inline_tag(found: re.Match[str]) -> str:
    target, label = found[1], found[2].strip()
    if "://" in target:
        return writing.link(label, target) if label else target
    if found[0].startswith("{@code"):
        return writing.code_span(f"{target} {label}")
    return label or writing.code_span(target)


def _tagged(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each tag with its lines. A decorator in a fenced example is no tag."""
    parts: list[tuple[str, list[str]]] = [("description", [])]
    at = 0
    while at < len(lines):
        end = at + 1
        if found := _TAG.match(lines[at]):
            parts.append((found[1], [found[2]]))
        else:
            if fence := FENCE.match(lines[at]):
                end = closing_line(lines, at, fence[2]) + 1
            parts[-1][1].extend(lines[at:end])
        at = end
    return parts


def _block(tag: str, text: str) -> str:
    name = tag.lower()
    if name in _PROSE_TAGS:
        return markdown(text, "jsdoc")
    if name in _TOOL_TAGS:
        return ""
    if name == "example":
        return _example(text)
    declared, rest = ("", text) if name.startswith("default") else _type_and_rest(text.strip())
    if name in _NAMING_TAGS and (found := _PARAMETER.match(rest)):
        return writing.definition(typed(found[1], declared), [_described(found[2])])
    label = _LABELS.get(name, tag[0].upper() + tag[1:])
    if name == "deprecated":
        return writing.admonition(label, "", [_described(text)])
    term = f"**{label}** {writing.code_span(declared)}".strip()
    return writing.definition(term, [_described(rest.removeprefix("- "))])


def _described(text: str) -> str:
    first, *others = text.split("\n")
    return markdown("\n".join([first.strip(), *dedented(others)]), "jsdoc")


def _example(text: str) -> str:
    caption = re.match(r"\s*<caption>(.*?)</caption>", text)
    title = f"Example: {caption[1]}" if caption else "Example"
    body = text[caption.end() :] if caption else text
    code = dedent(body)
    block = markdown(body, "jsdoc") if "```" in body else writing.fenced(code, "js")
    return writing.joined([writing.bold(title), block]) if code else ""


def _type_and_rest(text: str) -> tuple[str, str]:
    """Split off a leading `{type}`, which may hold braces of its own."""
    depth = 0
    for brace in re.finditer("[{}]", text) if text.startswith("{") else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[1 : brace.start()], text[brace.end() :].strip()
    return "", text
