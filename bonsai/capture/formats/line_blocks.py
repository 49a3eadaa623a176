"""Finding fenced and indented blocks in a list of lines."""

import re
from collections.abc import Sequence

FENCE = re.compile(r"([ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
"""The indent, the marks and the info string of a line that opens a code block."""
_CODE_SIGN = re.compile(
    r"(?:from \S+ import|import|def|async def|\$) |(?:class|with) .*:$|@|[\w.]+(?: = |\()"
)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def dedented(lines: Sequence[str]) -> list[str]:
    """The lines without their common indent, and without blank lines at either end."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return []
    margin = min(indent_of(lines[number]) for number in filled)
    return [line[margin:] for line in lines[filled[0] : filled[-1] + 1]]


def dedent(text: str) -> str:
    return "\n".join(dedented(text.split("\n")))


def line_at(lines: Sequence[str], number: int) -> str:
    """That line, or "" past the end."""
    return lines[number] if number < len(lines) else ""


def indented_end(lines: Sequence[str], start: int, margin: int = 0) -> int:
    """Where the lines from `start` on stop being indented by more than `margin`."""
    end = start
    for number in range(start, len(lines)):
        if lines[number].strip():
            if indent_of(lines[number]) <= margin:
                break
            end = number + 1
    return end


def closing_line(lines: Sequence[str], start: int, marks: str, margin: int = 0) -> int:
    """The line that closes the fence opened at `start`, or the number of lines if none does."""
    deepest = max(margin, indent_of(lines[start])) + 3
    for number in range(start + 1, len(lines)):
        bare = lines[number].strip()
        is_fence = bare.startswith(marks) and not bare.strip(marks[0])
        if is_fence and indent_of(lines[number]) <= deepest:
            return number
    return len(lines)


def looks_like_code(text: str) -> bool:
    """Whether a block whose kind nothing states opens as a program does, and not as a sentence."""
    line = text.partition("\n")[0]
    return bool(_CODE_SIGN.match(line)) and not line.endswith(".")


def indented(text: str, width: int) -> str:
    return "\n".join(line and " " * width + line for line in text.split("\n")) if width else text
