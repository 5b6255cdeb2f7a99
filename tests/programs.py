"""Programs of the system that some tests need."""

import os
import shutil

import pytest


def needed(*names):
    """Return the path of the first of these that is installed. With none the test is skipped, or in CI it fails."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    if path := next(filter(None, (shutil.which(name, path=folders) for name in names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs `{names[0]}` to be installed.")
