import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from castsearch import Castsearch
from castsearch.archive import open_archive
from castsearch.cli.main import main
from castsearch.jobs.background import Background
from castsearch.settings import read_settings
from castsearch.web.app import create_app
from tests.assisting import mixed_archive  # noqa: F401
from tests.following import follower  # noqa: F401
from tests.postgresql import new_postgresql, postgresql_template  # noqa: F401
from tests.radio import station  # noqa: F401
from tests.servers import other_server, server  # noqa: F401


def pytest_generate_tests(metafunc):
    """A test of an archive runs on each kind of database, unless it is marked with `only_on`."""
    if "database_kind" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only_on")
        metafunc.parametrize("database_kind", only.args if only else ("sqlite", "postgresql"))


@pytest.fixture
def environment(tmp_path, database_kind, request):
    """The settings of a fresh archive. A test may change them before it asks for `archive`."""
    on_server = database_kind == "postgresql"
    return {
        "CASTSEARCH_DATABASE_URL": request.getfixturevalue("new_postgresql")() if on_server else "",
        "CASTSEARCH_DATA_DIR": str(tmp_path / "archive"),
        "CASTSEARCH_TOKEN": "test-token",
        "CASTSEARCH_SPEECH_MODEL": "none",
        "CASTSEARCH_EMBEDDING_MODEL": "none",
        "CASTSEARCH_SYNC_MINUTES": "0",
    }


@pytest.fixture
def archive(environment):
    opened = open_archive(read_settings(environment))
    yield opened
    opened.database.close()


@pytest.fixture
def facade(environment):
    with Castsearch(environment=environment) as opened:
        yield opened


@pytest.fixture(autouse=True)
def no_background_retraining(monkeypatch):
    """A server retrains in another process when something is made private, which would race with a test."""
    request = Background.request
    monkeypatch.setattr(Background, "request", lambda self, *job: job == ("retrain",) or request(self, *job))


OWNER = {"Authorization": "Bearer test-token"}


@pytest.fixture
def client(environment):
    """The site as a visitor. Pass `headers=OWNER` to be the owner, and call `client.refresh()` after a command."""
    with TestClient(create_app(environment), base_url="http://localhost") as opened:
        opened.refresh = opened.app.state.site.archive.runtime.live.refresh
        yield opened


@pytest.fixture
def castsearch(environment):
    """Run a command in this process, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
