import os
import subprocess
import sys

import pytest

from castsearch.jobs.scratch import scratch_folder

pytestmark = pytest.mark.only_on("sqlite")

KILLED = """
import io, os, signal, sys, zipfile
from castsearch import Castsearch

def die(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)

class Dying(io.BytesIO):
    def read(self, size=-1):
        return super().read(size) or die()

if sys.argv[1] == "upload":
    Castsearch().upload("talk.vtt", Dying(b"WEBVTT" * 10_000))
zipfile.ZipFile.writestr = die
Castsearch().backup(sys.argv[2])
"""


@pytest.mark.parametrize("job", ["upload", "backup"])
def test_a_sync_clears_what_a_killed_job_left(environment, facade, tmp_path, job):
    (tmp_path / "backups").mkdir()
    command = [sys.executable, "-c", KILLED, job, tmp_path / "backups" / "saved.zip"]
    assert subprocess.run(command, env=os.environ | environment, check=False).returncode == -9
    assert list(tmp_path.rglob(".castsearch-*/*"))

    facade.sync()
    assert not [*tmp_path.rglob(".castsearch-*"), *tmp_path.rglob("scratch/*")]


def test_a_folder_that_is_in_use_is_left_alone(facade, tmp_path):
    with scratch_folder(facade.settings, tmp_path) as folder:
        facade.sync()
        assert folder.is_dir()
    assert not folder.exists()
