import pytest


@pytest.fixture
def top(tmp_path):
    return tmp_path / "talks"
