import os
import time

import pytest

from bonsai.capture.workers import Workers
from bonsai.errors import BonsaiError, FetchError
from bonsai.urls import normalize


def test_results_and_errors_cross_back_whatever_a_job_prints():
    with Workers(timeout=30) as workers:
        assert workers.submit(os.getpid).result() != os.getpid()
        assert workers.submit(print, "noise", flush=True).result() is None
        with pytest.raises(BonsaiError, match="no scheme"):
            workers.submit(normalize, "example.com").result()


@pytest.mark.parametrize("job", [(os._exit, 1), (time.sleep, 600)])
def test_a_job_that_crashes_or_hangs_fails_alone(job):
    with Workers(timeout=0.5) as workers:
        with pytest.raises(FetchError, match="crashed or took too long"):
            workers.submit(*job).result()
        assert [*workers.map(abs, [-1, -2, -3])] == [1, 2, 3]


def test_the_working_folder_is_not_imported_from(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with Workers(timeout=30) as workers:
        assert workers.submit(abs, -1).result() == 1
