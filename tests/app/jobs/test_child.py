import logging
import os
import signal
import subprocess
import sys
import time

import pytest

from castsearch.jobs.child import ChildProcess, Crashed, Named


@pytest.fixture
def child():
    with ChildProcess() as process:
        yield process


def test_jobs_share_one_other_process_and_hand_back_results_errors_and_log_lines(child, caplog):
    assert child.submit(os.getpid).result() == child.submit(Named("os:getpid")).result() != os.getpid()
    assert child.submit(print, "not an answer", flush=True).result() is None
    with pytest.raises(ValueError, match="invalid literal"):
        child.submit(int, "x").result()
    with pytest.raises(TypeError, match="pickle"):
        child.submit(Named("threading:Lock")).result()
    child.submit(logging.warning, "no %s", "GPU").result()
    assert caplog.messages == ["no GPU"]


def test_only_the_job_that_crashes_is_lost(child):
    crash = (signal.raise_signal, signal.SIGKILL)
    jobs = [child.submit(*call) for call in ((time.sleep, 0.2), crash, (abs, -2))]
    assert isinstance(jobs[1].exception(), Crashed) and "lack of memory" in str(jobs[1].exception())
    assert [jobs[0].result(), jobs[2].result(), child.submit(abs, -3).result()] == [None, 2, 3]


def test_a_busy_child_ends_with_a_parent_that_is_killed():
    code = "import os, time; from castsearch.jobs.child import ChildProcess as C; c = C()\n"
    code += "c.submit(time.sleep, 600); c.submit(abs, 1).result(); os.kill(os.getpid(), 9)"
    # Reading stderr to its end waits for the child as well, which shares it.
    ended = subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, timeout=120)
    assert (ended.returncode, ended.stderr) == (-9, b"")
