"""The envelope, TOON, colour, tracing, and ending early."""

import json
import os
import signal
import subprocess
import threading

import pytest
import toon_format
from hypothesis import given
from hypothesis import strategies as st

from bonsai.errors import command_line
from tests.support.contract import ENVELOPE, fails, in_shell
from tests.support.entries import put
from tests.support.user import BIN

URL = "https://docs.test/page"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def test_the_envelope_of_a_success(user):
    run = user.json("config", "get", "storage")
    assert list(run.envelope) == ENVELOPE
    assert [*run.envelope.values()][:-1] == [1, "config get", True, 0, "", ""]
    assert (run.out, run.err) == (json.dumps(run.envelope, indent=2) + "\n", "")


def test_a_failure_is_on_stderr_for_a_person_and_in_the_envelope_for_a_program(user):
    person, program = user.run("lsit"), user.json("lsit")
    assert (person.code, person.out, program.err) == (2, "", "")
    assert person.err == f"Error: {program.envelope['stderr']}\n"
    assert person.err.splitlines()[1:] == ["Code: COMMAND_NOT_FOUND", "Try this: bonsai help list"]


@pytest.mark.parametrize("line", [URL, f"inspect {URL} {URL}2", "list --full", "lsit", "--version"])
def test_toon_holds_the_same_envelope(user, line):
    put(user, URL, '# Größe: "a", b\n\n## Two\n\n- c', topic="# not a comment")
    toon, plain = user.run(*line.split(), "--toon"), user.json(*line.split())
    assert (toon.code, toon_format.decode(toon.out)) == (plain.code, plain.envelope)
    assert len(toon.out) < len(plain.out)


def test_output_is_utf8_in_any_locale(user):
    put(user, URL, "Größe 大")
    assert user.run(URL, LANG="C", PYTHONIOENCODING="ascii").out == "Größe 大\n"


def test_bytes_that_are_not_text_in_an_argument_are_no_crash(user):
    put(user, URL, topic="caf")
    assert len(user.json("list", "--topic", "caf\udce9").data) == 1
    fails(user.json("https://docs.test/\udce9"), "INVALID_URL")


def test_a_step_with_a_masked_credential_is_left_to_a_person(user):
    run = user.json("status", f"{URL}?token={TOKEN}")
    assert fails(run, "CACHE_MISS", 1)["next"]["who"] == "person"
    assert TOKEN not in run.out


def test_debug_traces_only_the_namespaces_asked_for(user):
    def trace(pattern):
        run = user.json("import", URL, "--stdin", stdin="Text.", DEBUG=pattern)
        assert run.envelope["ok"]
        return run.err

    assert "bonsai:store wrote" in trace("other,bonsai:*")
    assert trace("bonsai:http") == trace("bonsai:*,-bonsai:store") == ""
    assert "Traceback" in user.run("lsit", DEBUG="bonsai:errors").err


def test_ctrl_c_ends_quietly_and_stores_nothing(user, web):
    asked, done = threading.Event(), threading.Event()

    def hang(handler):
        asked.set()
        done.wait(60)

    with user.start(web.add("/a", hang), web.add("/b", hang)) as process:
        assert asked.wait(20)
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=20)
        done.set()
    assert (process.returncode, output) == (130, (b"", b""))
    assert not user.cache.exists()


def into_closed_pipe(user, stream, *args, stdin=b""):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
    done = subprocess.run(
        [BIN / "bonsai", *args], input=stdin, env=user.env, cwd=user.project, **streams
    )
    os.close(writer)
    return done


def test_a_closed_pipe_is_quiet_and_keeps_the_true_exit_code(user):
    put(user, URL, "A line.")
    for args, code in (([URL], 0), ([URL, "--json"], 0), (["lsit", "--json"], 2)):
        done = into_closed_pipe(user, "stdout", *args)
        assert (done.returncode, done.stderr) == (code, b"")


def test_a_warning_that_nobody_reads_does_not_stop_the_work(user):
    args = ["import", URL, "--stdin", "--storage", "project"]
    assert into_closed_pipe(user, "stderr", *args, stdin=TOKEN.encode()).returncode == 0
    assert user.run(URL).out == f"{TOKEN}\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_under_stdout_is_a_failure(user):
    done = in_shell(user, "bonsai list --json > /dev/full")
    assert done.code == 1
    assert done.err == "Error: Could not write to stdout: No space left on device.\n"


def test_a_suggested_command_is_double_quoted_where_that_is_safe():
    assert command_line("-t", "a b", "x_@%+.:,/-", "*") == 'bonsai -t "a b" x_@%+.:,/- "*"'


@given(st.lists(st.text("a é\"'$`!\\*?~#;&|<>(){}=\n", max_size=6), min_size=1, max_size=20))
def test_a_shell_reads_back_every_word_of_a_suggested_command(words):
    script = f"bonsai() {{ printf '%s\\0' \"$@\"; }}; {command_line(*words)}"
    assert subprocess.check_output(["sh", "-c", script]).decode().split("\0")[:-1] == words
