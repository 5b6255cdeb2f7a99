"""An install, a home or a cache that the user cannot write to."""

import os
import subprocess
import sys

import pytest

from tests.subjects import write_episode

pytestmark = pytest.mark.only_on("sqlite")

# Root may write anywhere, unless it gives that right up.
BOUND_BY_MODES = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
KERNEL = """
from castsearch.compiling import compiler

@compiler()
def double(number):
    return 2 * number

print(double(21))
"""


def python(*arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_", "HF_"))}
    command = [*BOUND_BY_MODES, sys.executable, *map(str, arguments)]
    ran = subprocess.run(command, env=inherited | variables, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran


def forbid_writing(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode & 0o555)


@pytest.fixture
def install(tmp_path):
    """A read-only folder with one compiled function. It serves as a read-only home too."""
    (folder := tmp_path / "install").mkdir()
    (folder / "kernel.py").write_text(KERNEL)
    forbid_writing(folder)
    return folder


def test_with_nowhere_to_write_code_is_compiled_in_memory(install):
    assert python(install / "kernel.py", HOME=str(install)).stdout == "42\n"


def test_with_no_writable_home_a_command_keeps_its_caches_in_the_data_folder(install, environment, tmp_path):
    script = f"""
import runpy, platformdirs
from castsearch.cli.main import main
main(["token"], standalone_mode=False)
runpy.run_path({str(install / "kernel.py")!r})
from huggingface_hub.constants import HF_HUB_CACHE
print(HF_HUB_CACHE, platformdirs.user_cache_path("castsearch"))
"""
    models = tmp_path / "archive" / "models"
    printed = python("-c", script, HOME=str(install), **environment).stdout.split()
    assert printed[1:] == ["42", str(models / "huggingface" / "hub"), str(models / "castsearch")]
    assert list(models.glob("numba/*/*.nbi")) and models.parent.stat().st_mode & 0o077 == 0


def test_a_search_is_up_to_date_though_its_index_is_read_only(environment, castsearch, facade, tmp_path):
    write_episode(tmp_path / "Show" / "one.json", ["A harbour."])
    castsearch("add", tmp_path / "Show")
    facade.edit_episode(1, title="Renamed")  # The index has yet to take it in.
    forbid_writing(facade.settings.cache_dir)
    (temporary := tmp_path / "temporary").mkdir()
    ran = python("-m", "castsearch", "search", "harbour", "--mode", "keyword", TMPDIR=str(temporary), **environment)
    assert "Renamed" in ran.stdout and "cannot be written" in ran.stderr
    assert list(temporary.iterdir()) == []
