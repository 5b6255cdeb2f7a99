"""Migrations, locks, and a database that goes away."""

import contextlib
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from castsearch.resources import resource_dir
from castsearch.settings import read_settings
from castsearch.store import migrate, shows
from castsearch.store.database import Database, describe_failure
from castsearch.store.tables import whole_schema
from castsearch_ingest.errors import CastsearchError
from tests.conftest import OWNER
from tests.operations.faults import run_faultily
from tests.operations.processes import select, titles, until
from tests.postgresql import administer, name_in
from tests.subjects import write_episode

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{last}"

def upgrade():
    op.add_column("shows", sa.Column("motto", sa.Text()))
    {ending}
"""
# As the first schema holds an episode. These statements must never change.
FIRST_REVISION_ROWS = [
    "INSERT INTO archive (id, uid, token, last_change, last_segment_id) VALUES (1, 'first', 'secret', 1, 1)",
    "INSERT INTO shows (title, private, keep_audio, removed, edited) VALUES ('Old Show', false, false, false, '[]')",
    """INSERT INTO episodes (show_id, title, audio_is_secret, has_recording, wants_transcription, transcribe_again,
        private, removed, transcript_added, revision, segment_count, word_count, change, edited)
        VALUES (1, 'Old Episode', false, false, false, false, false, false, '2020-01-01 00:00:00', 1, 1, 3, 1, '[]')""",
    """INSERT INTO segments (id, episode_id, position, passage, word_offset, speaker, continues, text, time_map)
        VALUES (1, 1, 0, 0, 0, 'Mara', false, 'The old harbour', :nothing)""",
]


@pytest.fixture
def unmigrated(environment, database_kind, request):
    if database_kind == "postgresql":
        environment["CASTSEARCH_DATABASE_URL"] = request.getfixturevalue("new_postgresql")(migrated=False)
    settings = read_settings(environment)
    settings.data_dir.mkdir()
    with contextlib.closing(Database(settings.database_url)) as database:
        yield database


@pytest.fixture
def newer_program(tmp_path, monkeypatch):
    """Call it to give the program one more migration."""

    def upgrade(ending="pass"):
        folder = shutil.copytree(resource_dir("migrations"), tmp_path / "migrations")
        last = max(path.name for path in folder.glob("versions/[0-9]*.py")).partition("_")[0]
        (folder / "versions" / "9000_later.py").write_text(LATER_MIGRATION.format(last=last, ending=ending))
        monkeypatch.setattr(migrate, "resource_dir", lambda _: folder)

    return upgrade


def test_the_migrations_make_the_schema_that_the_queries_assume(archive):
    with archive.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), whole_schema()) == []


def test_processes_that_start_together_migrate_once(unmigrated, environment):
    environment = environment | {"CASTSEARCH_TOKEN": ""}
    with ThreadPoolExecutor(5) as threads:
        outcomes = list(threads.map(lambda _: run_faultily(environment, "token"), range(5)))
    assert [outcome.status for outcome in outcomes] == [0] * 5, outcomes
    assert [(token,) for token in {outcome.output.strip() for outcome in outcomes}] == select(
        environment, "SELECT token FROM archive"
    )


def test_a_database_at_the_first_revision_is_migrated_with_all_that_it_holds(unmigrated, newer_program, castsearch):
    with unmigrated.engine.begin() as connection:
        migrate.upgrade(connection, "0001")
        for statement in FIRST_REVISION_ROWS:
            connection.execute(sa.text(statement), {"nothing": b""})
    newer_program()
    found = castsearch("search", "harbour").stdout
    assert all(part in found for part in ("Old Show", "Old Episode", "Mara", "The old"))
    with unmigrated.read() as connection:
        assert connection.execute(sa.text("SELECT title, motto FROM shows")).all() == [("Old Show", None)]


def test_the_stored_pieces_of_a_long_turn_become_estimates_and_a_whole_turn_does_not(unmigrated):
    piece = sa.text("""INSERT INTO segments
        (id, episode_id, position, passage, word_offset, continues, text, time_map, start, "end")
        VALUES (:id, 1, :id, 0, 0, :continues, 'Words', :anchors, 0, 60000)""")
    with unmigrated.engine.begin() as connection:
        migrate.upgrade(connection, "0001")
        for statement in FIRST_REVISION_ROWS:
            connection.execute(sa.text(statement), {"nothing": b""})
        connection.execute(piece, [{"id": at, "continues": at == 2, "anchors": bytes(16)} for at in (2, 3, 4)])
        migrate.upgrade(connection, "head")
        assert connection.scalars(sa.text("SELECT margin FROM segments ORDER BY id")).all() == [0, 12_000, 12_000, 0]


def test_a_migration_that_fails_changes_nothing(archive, newer_program):
    newer_program(ending="raise OSError('the power went')")
    with pytest.raises(OSError, match="the power went"):
        migrate.migrate(archive.database)
    with archive.database.read() as connection:
        assert "motto" not in {column["name"] for column in sa.inspect(connection).get_columns("shows")}


def test_a_database_newer_than_the_program_is_refused(newer_program, castsearch, monkeypatch):
    newer_program()
    castsearch("status")
    monkeypatch.undo()
    for command in (["status"], ["serve", "--port", 0]):
        assert "newer than this program's" in castsearch(*command, status=1).stderr


def test_a_backup_of_an_older_schema_is_migrated_and_one_of_a_newer_is_refused(
    newer_program, castsearch, another, run, show, tmp_path, monkeypatch
):
    castsearch("add", show)
    castsearch("backup", tmp_path / "older.zip")
    newer_program()
    assert "Restored 16 episodes" in run(another(), "restore", tmp_path / "older.zip").stdout
    castsearch("backup", tmp_path / "newer.zip")
    monkeypatch.undo()
    assert "newer than this program's" in run(another(), "restore", tmp_path / "newer.zip", status=1).stderr


def test_a_sync_leaves_the_slow_work_to_one_on_another_machine(archive, environment, run, castsearch, show, tmp_path):
    castsearch("add", show)
    elsewhere = {"CASTSEARCH_DATABASE_URL": archive.settings.database_url, "CASTSEARCH_DATA_DIR": str(tmp_path / "b")}
    with archive.database.lock("sync") as held:
        assert held
        assert "Another sync is running" in run(environment | elsewhere, "sync").stdout
    assert select(environment, "SELECT count(*) FROM models") == [(0,)]
    with ThreadPoolExecutor(2) as threads:
        outcomes = threads.map(lambda each: run_faultily(each, "sync"), (environment, environment | elsewhere))
        assert [outcome.status for outcome in outcomes] == [0, 0]
    assert select(environment, "SELECT count(*) FROM models") == [(1,)]


@contextlib.contextmanager
def outage(environment):
    name = name_in(environment["CASTSEARCH_DATABASE_URL"])
    disconnect = f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false", disconnect)
    try:
        yield
    finally:
        administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@pytest.mark.only_on("postgresql")
def test_a_server_outlives_its_database_going_away(castsearch, environment, show, client):
    castsearch("add", show)
    before = until(lambda: titles(client, "harbour"))
    with outage(environment):
        for path in ("/healthz", "/api/v1/search?q=harbour", "/api/v1/episodes", "/search?q=harbour"):
            assert client.get(path).status_code == 503, path
        assert client.delete("/api/v1/episodes/1", headers=OWNER).status_code == 503
        assert "castsearch_database_up 0.0" in client.get("/metrics").text
        assert castsearch("sync", status=1).stderr.startswith("Error: The database cannot be used just now")
    assert titles(client, "harbour") == before
    write_episode(show / "late.json", ["A harbour at last."])
    castsearch("add", show)
    until(lambda: titles(client, "harbour") == before | {"late"})


@pytest.mark.only_on("postgresql")
def test_a_job_whose_lock_went_with_the_database_writes_no_more(archive, environment):
    with archive.database.lock("sync"):
        with outage(environment):
            pass
        with pytest.raises(CastsearchError, match="connection was lost"), archive.database.write():
            pytest.fail("It was allowed to write")
    with archive.database.lock("sync") as held, archive.database.write() as connection:
        assert held and shows.create(connection, title="After")


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("mysql://me:hunter22@localhost/db", "must start with"),
        ("postgresql://me:hunter22@localhost:x/db", "not a valid"),
    ],
)
def test_a_bad_database_address_is_named_without_its_password(environment, run, address, cause):
    message = run(environment | {"CASTSEARCH_DATABASE_URL": address}, "status", status=2).stderr
    assert cause in message and "hunter22" not in message


def configure(environment, *settings):
    """Set what an administrator might for this database, and return a new process's view of it."""
    url = environment["CASTSEARCH_DATABASE_URL"]
    administer(*(f"ALTER DATABASE {name_in(url)} {setting}" for setting in settings))
    return contextlib.closing(Database(url))


@pytest.mark.only_on("postgresql")
def test_the_servers_time_limits_end_neither_a_lock_nor_a_wait_for_one_nor_a_long_read(environment):
    limits = ("idle_session_timeout", "idle_in_transaction_session_timeout", "lock_timeout")
    with configure(environment, *(f"SET {name} = 200" for name in limits)) as database, ThreadPoolExecutor() as threads:

        def wait_for_the_lock():
            with database.lock("sync", wait=True) as held:
                return held

        with database.lock("sync"), database.read() as reading:
            reading.execute(sa.select(1))
            waiting = threads.submit(wait_for_the_lock)
            with database.write() as connection:
                connection.execute(sa.select(sa.func.pg_sleep(0.5)))
            with database.write() as connection:
                assert shows.create(connection, title="Still ours") and not waiting.done()
            assert reading.scalar(sa.select(1)) == 1
        assert waiting.result()


@pytest.mark.only_on("postgresql")
def test_a_busy_process_reuses_twelve_connections_and_then_keeps_four_at_most(environment, monkeypatch):
    sessions = sa.text("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
    with configure(environment) as database, ThreadPoolExecutor(30) as threads:

        def count(seconds):
            with database.connect() as connection:
                connection.execute(sa.select(sa.func.pg_sleep(seconds)))
                return connection.scalar(sessions)

        opened = []
        sa.event.listen(database.engine, "connect", lambda *_: opened.append(1))
        for _ in range(2):
            assert 4 < max(threads.map(count, [0.1] * 30)) <= 12
        assert len(opened) <= 12
        monkeypatch.setattr("castsearch.store.database._CALM_SECONDS", 0)
        until(lambda: count(0) <= 4)


@pytest.mark.only_on("postgresql")
def test_a_server_with_no_connection_free_is_waited_for(environment):
    url = sa.make_url(environment["CASTSEARCH_DATABASE_URL"])
    role = url.database
    administer(f"CREATE ROLE {role} LOGIN CONNECTION LIMIT 1 PASSWORD 'limited'")
    address = url.set(username=role, password="limited").render_as_string(hide_password=False)
    first, second = Database(address), Database(address)
    try:
        first.connect().close()
        with ThreadPoolExecutor() as threads:
            waiting = threads.submit(lambda: second.connect().close())
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
            first.close()
            waiting.result()
    finally:
        first.close()
        second.close()
        administer(f"DROP ROLE {role}")


@pytest.mark.parametrize(("message", "reason"), [("disk full\nDETAIL: more", "disk full"), (" \n", "OperationalError")])
def test_a_drivers_error_is_described_in_one_line_even_if_it_has_no_message(message, reason):
    error = sa.exc.OperationalError("SELECT 1", None, sqlite3.OperationalError(message))
    assert describe_failure(error) == f"The database cannot be used just now: {reason}"
