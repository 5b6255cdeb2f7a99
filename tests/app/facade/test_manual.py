import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

from castsearch import Castsearch
from tests.subjects import FOUR, conversation, write_episode

PAGE = Path(__file__).parents[3] / "docs/reference/library.md"


@pytest.mark.only_on("sqlite")
def test_the_examples_give_what_the_manual_shows(environment, tmp_path, monkeypatch):
    for month in range(1, 5):
        for day, subject in enumerate(FOUR, 1):
            write_episode(tmp_path / "talks" / f"2024-0{month}-0{day} {subject}.json", conversation(subject, month))
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)

    outcome = doctest.testfile(str(PAGE), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")

    assert outcome.attempted > 20 and not outcome.failed


def test_every_method_that_the_manual_lists_exists_and_is_documented():
    table = PAGE.read_text().partition("| Job | Methods |")[2].partition("##")[0]
    assert [name for name in re.findall(r"`(\w+)`", table) if not getattr(Castsearch, name).__doc__] == []


@pytest.mark.parametrize(
    ("program", "unwanted"),
    [
        ("import castsearch.cli.main", "sqlalchemy"),
        ("from castsearch import Castsearch; Castsearch(sys.argv[1]).status()", "fastapi"),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(program, unwanted, tmp_path):
    command = [sys.executable, "-c", f"import sys; {program}; print(*sys.modules)", tmp_path]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert loaded & {"numpy", "numba", "scipy", "tantivy", "httpx", "av", unwanted} == set()
