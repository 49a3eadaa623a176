"""Turning whatever went wrong into the one error type."""

import os
import traceback
from difflib import get_close_matches

import click

from bonsai import debug
from bonsai.cli.app import App
from bonsai.cli.command import GLOBAL_FLAGS, help_step, name_of
from bonsai.errors import BonsaiError, ask, run
from bonsai.secrets import redact

OUR_PLUGINS = ("setup", "autocomplete", "mcp")


def explain(error: Exception, app: App) -> BonsaiError:
    if debug.enabled("errors"):
        traceback.print_exception(error)
    if isinstance(error, BonsaiError):
        return error
    if isinstance(error, click.UsageError):
        return _usage(error, app)
    if isinstance(error, click.Abort):
        raise KeyboardInterrupt from error
    if isinstance(error, click.ClickException):
        return BonsaiError("COMMAND_FAILED", error.format_message(), help_step(app))
    if isinstance(error, OSError):
        where = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str) else ""
        return BonsaiError("IO_ERROR", f"{error.strerror or error}{where}.", run("doctor"))
    return BonsaiError(
        "INTERNAL_ERROR",
        redact(f"`{app.command}` failed with {type(error).__name__}: {error}"),
        ask("Run it again with DEBUG=bonsai:* for a traceback, and report that."),
    )


def _usage(error: click.UsageError, app: App) -> BonsaiError:
    if isinstance(error, click.exceptions.NoSuchCommand) and error.ctx:
        return no_such_command(error.ctx, error.command_name)
    if isinstance(error, click.NoSuchOption) and not error.possibilities:
        error = click.NoSuchOption(error.option_name, possibilities=GLOBAL_FLAGS)
    return BonsaiError(_usage_code(error), redact(error.format_message()), help_step(app))


def _usage_code(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption):
        return "UNKNOWN_FLAG"
    if isinstance(error, click.MissingParameter | click.exceptions.NoArgsIsHelpError):
        return "MISSING_ARGUMENT"
    if isinstance(error, click.BadOptionUsage):
        return "MISSING_FLAG_VALUE" if "requires" in error.message else "INVALID_FLAG_VALUE"
    return "UNEXPECTED_ARGUMENT" if "extra argument" in error.message else "INVALID_FLAG_VALUE"


def no_such_command(ctx: click.Context, name: str) -> BonsaiError:
    path = name_of(ctx).split() if ctx.parent else []
    ctx.obj.command = typed = redact(" ".join([*path, name]))
    if typed in OUR_PLUGINS:
        from bonsai.cli.install_hint import install_hint

        message = f"`bonsai {name}` comes from the {name} plugin, which is not installed."
        return BonsaiError("COMMAND_NOT_FOUND", message, ask(install_hint(name)))
    names = ctx.command.list_commands(ctx) if isinstance(ctx.command, click.Group) else []
    message = f"There is no command `{typed}`."
    for near in get_close_matches(name.lower(), names, n=1):
        message += f" Did you mean `{' '.join([*path, near])}`?"
        return BonsaiError("COMMAND_NOT_FOUND", message, run("help", *path, near))
    return BonsaiError("COMMAND_NOT_FOUND", message, run("help", *path))
