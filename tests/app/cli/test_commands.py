import json

import pytest

from tests.app.searching import ask, write_turns

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def folder(castsearch, tmp_path):
    write_turns(tmp_path / "Tides" / "2024-05-01 High.json", "Ada: Good day.", "Ben: The tide is high.")
    write_turns(tmp_path / "Tides" / "Low.json", "Ada: The tide is low.")
    assert castsearch("add", tmp_path / "Tides").stdout.startswith("Added 2 episodes; 0 updated, 0 unchanged.\n")
    return tmp_path / "Tides"


def test_a_bad_file_is_named_until_it_is_mended_and_the_rest_are_stored(castsearch, folder):
    (folder / "broken.json").write_text('{"segments": [')
    write_turns(folder / "Neap.json", "A neap tide.")

    result = castsearch("add", folder, status=1)

    assert result.stdout.startswith("Added 1 episode; 0 updated, 2 unchanged, 1 failed.\n")
    assert sum("broken.json" in line for line in result.stderr.splitlines()) == 1
    assert "broken.json" in castsearch("status").stdout
    assert "1 item" in castsearch("retry").stdout

    write_turns(folder / "broken.json", "Mended.")
    castsearch("sync")
    status = json.loads(castsearch("status", "--json").stdout)

    assert (status["shows"], status["searchable_episodes"], status["segments"], status["problems"]) == (1, 4, 5, [])


def test_status_counts_what_waits_for_a_sync(castsearch, folder):
    assert "Chapters: 2 episodes waiting" in castsearch("status").stdout
    castsearch("sync")

    assert castsearch("status").stdout.splitlines() == [
        "1 show, 2 episodes (2 searchable)",
        "3 segments, 10 words, 0.0 hours",
        "Topics: none yet. `castsearch sync` learns them once the archive has enough text.",
    ]


def test_search_prints_hits_or_the_apis_answer(castsearch, folder, client):
    lines = castsearch("search", "tide", "-low").stdout.splitlines()

    assert lines[0].startswith("2024-05-01 High · Tides · 2024-05-01 · Ben · 0:1")
    assert lines[1] == "  The tide is high."
    assert "No speaker is called" in castsearch("search", "tide", "--speaker", "nobody").stdout
    assert json.loads(castsearch("search", "tide", "--mode", "keyword", "--json").stdout) == ask(client, "tide")


def test_list_names_what_edit_and_remove_take(castsearch, folder):
    assert castsearch("list").stdout.split() == ["1", "Tides", "(2", "episodes)"]
    high, low = (line.split()[0] for line in castsearch("list", "tides").stdout.splitlines())

    castsearch("edit", "--episode", high, "--private", "--date", "", "--title", "Spring\x1b[2J")
    castsearch("remove", "--episode", low)

    assert castsearch("list", 1).stdout.split() == [high, "undated", "Spring", "[2J", "(private)"]
    assert castsearch("remove", "--show", "Tides").stdout == "Removed “Tides”.\n"
    assert castsearch("list").stdout == "Nothing here yet.\n"
    assert len(list(folder.iterdir())) == 2


def test_bad_usage_exits_with_2_and_a_missing_file_with_1(castsearch, folder):
    for *arguments, status, message in [
        ("add", folder, "--language", "English", 2, "not a language code"),
        ("add", folder, "--latest", "some", 2, "neither a number"),
        ("add", folder / "absent.vtt", 1, "absent.vtt"),
        ("search", "tide", "--mode", "magic", 2, "magic"),
        ("search", "tide", "--jsno", 2, "--jsno"),
        ("search", "--jsno", "tide", 2, "--jsno"),
        ("search", "tide", "--from", "May", 2, "not a date"),
        ("search", "tide " * 500, 2, "2,000 characters"),
        ("edit", "--show", "Tides", 2, "what to change"),
        ("edit", "--show", "Tides", "--date", "2024", 2, "for an episode"),
        ("edit", "--episode", 1, "--date", "soon", 2, "not a date"),
        ("remove", 2, "either --show or --episode"),
        ("remove", "--episode", 99, 2, "no episode 99"),
        ("list", "Nowhere", 2, "no show 'Nowhere'"),
    ]:
        result = castsearch(*arguments, status=status)
        assert message in result.stderr, arguments


def test_a_token_is_generated_once_unless_one_is_set(castsearch, environment):
    assert castsearch("token").stdout == "test-token\n"
    environment["CASTSEARCH_TOKEN"] = ""
    generated = castsearch("token").stdout

    assert len(generated) > 20
    assert castsearch("token").stdout == generated


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SYNC_MINUTES", "often"),
        ("REQUIRE_TOKEN", "maybe"),
        ("PUBLIC_URL", "example.org"),
        ("CLIPS_PER_MINUTE", "-1"),
        ("LOG_LEVEL", "loud"),
        ("DATABASE_URL", "not a url"),
    ],
)
def test_a_bad_setting_is_one_line_that_names_it(castsearch, environment, name, value):
    environment[f"CASTSEARCH_{name}"] = value

    (line,) = castsearch("status", status=2).stderr.splitlines()

    assert f"CASTSEARCH_{name}" in line
