import ast
from pathlib import Path

import pytest

from castsearch_ingest import files

ROOT = Path(__file__).parents[2]


def refusing(monkeypatch, method, times, winerror):
    """Have a method of Path fail as it does on Windows while a file is open. Returns the list of its calls."""
    real, calls = getattr(Path, method), []

    def change(*arguments, **options):
        calls.append(arguments)
        if len(calls) <= times:
            error = PermissionError(13, "in use")
            error.winerror = winerror
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, change)
    return calls


@pytest.mark.parametrize("winerror", [5, 32])
def test_a_file_that_is_open_for_a_moment_is_replaced_and_deleted(tmp_path, monkeypatch, winerror):
    (tmp_path / "new").write_text("new")
    (tmp_path / "old").write_text("old")
    refusing(monkeypatch, "replace", 2, winerror)
    refusing(monkeypatch, "unlink", 2, winerror)
    assert files.move(tmp_path / "new", tmp_path / "old").read_text() == "new"
    files.delete(tmp_path / "old")
    assert list(tmp_path.iterdir()) == []


def test_any_other_refusal_is_raised_at_once_and_a_file_that_stays_open_in_the_end(tmp_path, monkeypatch):
    calls = refusing(monkeypatch, "unlink", 10**9, None)
    with pytest.raises(PermissionError):
        files.delete(tmp_path / "a")
    assert len(calls) == 1
    refusing(monkeypatch, "replace", 10**9, 32)
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 0.05)
    with pytest.raises(PermissionError):
        files.move(tmp_path / "a", tmp_path / "b")


def test_no_other_module_moves_a_file_by_itself():
    def is_move(node):  # Replacing text takes two arguments, and a part of a date a keyword.
        is_named = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("replace", "rename")
        return is_named and len(node.args) == 1 and not node.keywords

    paths = [*ROOT.glob("app/**/*.py"), *ROOT.glob("ingest/**/*.py")]
    texts = {path: text for path in paths if ".replace(" in (text := path.read_text()) or ".rename(" in text}
    assert [path.name for path, text in texts.items() if any(map(is_move, ast.walk(ast.parse(text))))] == ["files.py"]
