import pytest


def hook_findings(run):
    return [row for row in run.data["findings"] if row["check"] == "hooks"]


@pytest.mark.parametrize("stale", ["/moved/bin/bonsai", "sh /moved/cli.mjs"])
def test_doctor_finds_and_repairs_a_hook_that_cannot_start(user, stale):
    user.run("setup", "codex", "--global")
    file = user.home / ".codex/hooks.json"
    good = file.read_text()
    assert hook_findings(user.json("doctor")) == []

    file.write_text(good.replace("bonsai context", f"{stale} context"))
    run = user.json("doctor")
    assert run.failure == (1, "PROBLEMS_FOUND")
    assert run.envelope["next"] == {"who": "agent", "do": "bonsai setup codex --hook --global"}
    (fixed,) = hook_findings(user.json("doctor", "--fix"))
    assert (fixed["level"], file.read_text()) == ("fixed", good)
    assert "/hooks" in fixed["message"]


def test_an_agents_unreadable_file_is_only_a_note(user):
    (user.project / ".cursor").mkdir()
    (user.project / ".cursor/hooks.json").write_text("{,}")
    run = user.json("doctor", "--fix")
    assert (run.code, [row["level"] for row in hook_findings(run)]) == (0, ["note"])
