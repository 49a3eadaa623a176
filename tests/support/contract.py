"""Checks that hold for the output of every command."""

import json
import subprocess

import jsonschema

from tests.support.user import Run

ENVELOPE = ["schemaVersion", "command", "ok", "exitCode", "stdout", "stderr", "data"]


def in_shell(user, line, **env):
    """Run a command that Bonsai suggested, exactly as it is written."""
    done = subprocess.run(
        ["sh", "-c", line],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=user.project,
        env=user.env | env,
        timeout=120,
    )
    return Run(done.returncode, done.stdout, done.stderr)


def fails(run, code, exit_code=2):
    """Check the whole form of a failure, and give its envelope."""
    envelope = run.envelope
    assert run.failure == (exit_code, code), envelope["stderr"]
    assert list(envelope) == [*ENVELOPE, "code", "suggestions", "next"]
    assert (envelope["ok"], envelope["exitCode"], envelope["stdout"]) == (False, exit_code, "")
    assert f"\nCode: {code}\nTry this:" in envelope["stderr"]
    assert envelope["next"]["who"] in ("agent", "person")
    assert envelope["next"]["do"]
    assert "Error" not in run.err
    return envelope


def follow(user, envelope, **env):
    """Take the next step that a failure gives an agent. It must succeed."""
    assert envelope["next"]["who"] == "agent"
    done = in_shell(user, envelope["next"]["do"], **env)
    assert done.code == 0, (envelope["next"]["do"], done.out, done.err)
    return done


def conforms(user, command, *runs):
    """Check runs against `bonsai schema COMMAND`, which must also name each of their fields."""
    schema = json.loads(user.run("schema", command).out, object_hook=_closed)
    jsonschema.Draft202012Validator.check_schema(schema)
    for run in runs:
        jsonschema.validate(run.envelope, schema)


def _closed(schema):
    return schema | {"additionalProperties": False} if "required" in schema else schema
