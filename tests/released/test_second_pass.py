"""The released archive did not note which model had transcribed an episode."""

import pytest

from castsearch.settings import read_settings
from castsearch.stages.second_pass.stage import waiting
from tests.released.test_schema_0001 import environment, released  # noqa: F401


@pytest.mark.parametrize("released", ["opened in place"], indirect=True)
def test_what_it_transcribed_waits_for_a_second_pass_under_the_default_settings(released, archive):  # noqa: F811
    defaults = read_settings({"CASTSEARCH_DATA_DIR": str(archive.settings.data_dir)})
    with archive.database.read() as connection:
        assert [episode.id for episode in waiting(connection, defaults)] == [5]
