import subprocess
import sys

from castsearch.jobs.progress import Progress, current_activity

WORKING = """
import pathlib, sys
from castsearch.jobs.progress import Progress
with Progress(data_dir=pathlib.Path(sys.argv[1])).task("Transcribing", 90):
    print(flush=True)
    sys.stdin.read()
"""


def test_a_killed_job_stops_showing_at_once_and_leaves_nothing(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WORKING, tmp_path], **pipes) as job:
        job.stdout.readline()
        assert current_activity(tmp_path)["label"] == "Transcribing"
        job.kill()
    assert current_activity(tmp_path) is None
    assert list(tmp_path.glob("*/*")) == []


def test_a_long_task_shows_again_when_a_shorter_one_beside_it_ends(tmp_path):
    progress = Progress(data_dir=tmp_path)
    with progress.task("Transcribing", 90):
        with progress.task("Indexing", 5):
            assert current_activity(tmp_path)["label"] == "Indexing"
        assert current_activity(tmp_path)["label"] == "Transcribing"
    assert list(tmp_path.glob("*/*")) == []
