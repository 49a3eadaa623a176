from typing import Literal, TypedDict

import click

from bonsai.cli.app import App
from bonsai.cli.command import Group, command, help_step
from bonsai.cli.options import common
from bonsai.cli.output import formatting
from bonsai.cli.result import Result
from bonsai.cli.subcommands import Subcommands, add_subcommands, list_subcommands
from bonsai.config import auth as stored
from bonsai.config.auth import CredentialSource
from bonsai.errors import BonsaiError, ErrorCode, run

CREDENTIAL_NOT_FOUND = ErrorCode("CREDENTIAL_NOT_FOUND", 1, "No credential is set for that host.")


class CredentialData(TypedDict):
    host: str
    header: str | None
    env: str | None
    command: str | None


class CredentialChange(CredentialData):
    dryRun: bool
    status: Literal["added", "would_add", "removed", "would_remove"]


def _data(host: str, source: CredentialSource) -> CredentialData:
    return {"host": host, "header": source.header, "env": source.env, "command": source.command}


def _described(source: CredentialSource) -> str:
    origin = f"the value of {source.env}" if source.env else f"the output of `{source.command}`"
    return f"{origin}, " + (f"in {source.header}" if source.header else "as a bearer token")


def _invalid(app: App, error: ValueError) -> BonsaiError:
    return BonsaiError("INVALID_VALUE", f"Not a usable credential: {error}.", help_step(app))


@command(
    cls=Group,
    output=Subcommands,
    examples=[
        "auth add docs.corp.example --env DOCS_TOKEN",
        'auth add api.github.com --command "gh auth token"',
    ],
)
def auth(app: App) -> Result:
    """Send a token to a host that needs one.

    Your own config records where the secret is to be found, never the secret. It goes to that
    exact host and port, over HTTPS or to loopback.
    """
    return list_subcommands(auth)


@command(output=CredentialChange, examples=["auth add wiki.corp.example --env SID --header Cookie"])
@click.argument("host")
@click.option("--env", metavar="VAR", help="The variable that holds the secret.")
@click.option("--command", "program", metavar="COMMAND", help="A command that prints the secret.")
@click.option("--header", metavar="NAME", help="Send it as this header, not as a bearer token.")
@common.dry_run_option
def add(app: App, host: str, env: str | None, program: str | None, header: str | None) -> Result:
    """Set the credential for HOST, or HOST:PORT, in place of any that it had."""
    if env is not None and program is not None:
        raise common.conflict("--env", "--command")
    if env is None and program is None:
        raise click.MissingParameter(param_hint="--env or --command", param_type="option")
    try:
        name = stored.host_name(host)
        source = CredentialSource(*(text and text.strip() for text in (env, program, header)))
        source.check_new()
        if "://" in host and not stored.may_get_credentials(host.strip()):
            raise ValueError("it would never be sent over plain HTTP, so name the https:// host")
    except ValueError as error:
        raise _invalid(app, error) from None
    stored.save(app.config, stored.load(app.config) | {name: source})
    data: CredentialChange = {
        **_data(name, source),
        "dryRun": app.read_only,
        "status": "would_add" if app.read_only else "added",
    }
    verb = "[dry-run] Would send" if app.read_only else "Will send"
    tips = ["If an agent runs Bonsai's MCP server, `bonsai doctor --fix` lets it use this too."]
    return Result(data, f"{verb} {name} {_described(source)}.", tips=tips)


@command("list", output=list[CredentialData])
def list_(app: App) -> Result:
    """Print each host, and where its credential is read from."""
    sources = stored.load(app.config)
    text = formatting.columns((host, _described(source)) for host, source in sources.items())
    empty = "No credentials. Add one with: bonsai auth add HOST --env VAR"
    return Result([_data(*each) for each in sources.items()], text if sources else empty)


@command(output=CredentialChange, errors=[CREDENTIAL_NOT_FOUND])
@click.argument("host")
@common.dry_run_option
def remove(app: App, host: str) -> Result:
    """Stop sending a credential to HOST. Pages that were fetched with it stay cached."""
    try:
        name = stored.host_name(host)
    except ValueError as error:
        raise _invalid(app, error) from None
    sources = stored.load(app.config)
    if name not in sources:
        raise BonsaiError(CREDENTIAL_NOT_FOUND, f"{name} has no credential.", run("auth", "list"))
    data: CredentialChange = {
        **_data(name, sources.pop(name)),
        "dryRun": app.read_only,
        "status": "would_remove" if app.read_only else "removed",
    }
    stored.save(app.config, sources)
    verb = "[dry-run] Would remove" if app.read_only else "Removed"
    return Result(data, f"{verb} the credential for {name}.")


add_subcommands(auth, add, list_, remove)
