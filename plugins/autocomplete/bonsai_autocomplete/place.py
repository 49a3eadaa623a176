"""Where in a command line the cursor is."""

from collections.abc import Sequence
from typing import NamedTuple

import click


class Place(NamedTuple):
    ctx: click.Context
    """The innermost command that has been named."""
    args: list[str]
    """The words after its name."""
    operands: list[str]
    """Those of them that are neither flags nor their values."""
    parameter: click.Parameter | None
    """What the next word is a value of."""


def enter(ctx: click.Context, name: str) -> click.Context | None:
    group = ctx.command
    found = group.get_command(ctx, name) if isinstance(group, click.Group) else None
    return click.Context(found, ctx, name, **found.context_settings) if found else None


def locate(ctx: click.Context, words: Sequence[str]) -> Place:
    """Click's own parser is no help here: it drops a flag whose value is still to come."""
    operands: list[str] = []
    waiting: list[click.Parameter] = []
    only_operands = False
    for at, word in enumerate(words):
        if waiting:
            waiting.pop()
        elif word == "--":
            only_operands = True
        elif word.startswith("-") and not only_operands:
            waiting = _values_of(ctx.command, word)
        elif inner := enter(ctx, word):
            return locate(inner, words[at + 1 :])
        else:
            operands.append(word)
    parameter = waiting[0] if waiting else _argument(ctx.command, len(operands))
    return Place(ctx, list(words), operands, parameter)


def _values_of(command: click.Command, flag: str) -> list[click.Parameter]:
    for option in command.params:
        if isinstance(option, click.Option) and flag in option.opts:
            return [] if option.is_flag or option.count else [option] * option.nargs
    return []


def _argument(command: click.Command, position: int) -> click.Argument | None:
    for argument in command.params:
        if isinstance(argument, click.Argument):
            if argument.nargs == -1 or position < argument.nargs:
                return argument
            position -= argument.nargs
    return None
