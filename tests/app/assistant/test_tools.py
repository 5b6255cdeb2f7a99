import re

import pytest

from castsearch import Castsearch
from castsearch.assistant.passages import Links
from castsearch.assistant.server import make_server
from castsearch.assistant.tools import TOOLS, DescribeEpisode, ReadTranscript
from tests.assisting import EVERY_CALL, SECRETS, VIDEO, call_tools
from tests.podcasts import item, rss, transcript_link, vtt

SITE = "https://example.org"


def server_of(archive, links=None):
    return make_server("Radio", links or Links(SITE), lambda _: archive)


@pytest.fixture(scope="module")
def archive(mixed_archive):
    with Castsearch(environment=mixed_archive.whole) as opened:
        yield opened


@pytest.fixture
def ask(archive):
    return lambda tool, /, **arguments: call_tools(server_of(archive.as_visitor()), (tool, arguments))[0]


def test_private_and_held_episodes_change_no_answer_unless_the_owner_asks(archive, mixed_archive):
    with Castsearch(environment=mixed_archive.public) as public:
        without = call_tools(server_of(public), *EVERY_CALL)
    owners = call_tools(server_of(archive), *EVERY_CALL)

    assert call_tools(server_of(archive.as_visitor()), *EVERY_CALL) == without
    assert {name for name, _ in EVERY_CALL} == TOOLS.keys()
    telling = {name for (name, _), answer in zip(EVERY_CALL, owners, strict=True) if SECRETS.search(answer)}
    assert telling >= TOOLS.keys() - {"list_topics", "describe_topic", "trends"}
    assert "2025-03" in owners[-1] and "2025" not in without[-1]


def test_a_hit_has_its_source_its_words_and_a_link(ask, archive):
    (hit,) = archive.as_visitor().search("Katarina", mode="keyword").hits
    when = "about " * hit.time_is_estimate + f"10:{int(hit.match_time) - 600}"

    assert ask("search", query="Katarina", mode="keyword").splitlines() == [
        "Passages that say the whole query: 1.",
        "Possibly misheard as: Catherine (1)",
        "",
        f"2024-01-01 Talk 1 (episode 1) · Talk · 2024-01-01 · {when}",
        "Tobias Wrenfield: We spoke to Katarina Vorderman on the quay.",
        f"Link: {SITE}{hit.url}",
        f"Video: {hit.watch_url}",
    ]
    assert hit.watch_url.startswith(VIDEO)


def test_what_does_not_say_the_query_is_marked_as_a_sound_alike_or_as_related(ask):
    said, alike = ask("search", query="Katarina Vorderman").split("\n\n")[1:3]
    partly = ask("search", query="yeast telescope").split("\n\n")

    assert "Katarina Vorderman" in said and "[" not in said
    assert "[Sound-alike only" in alike and "Catherine Forderman came" in alike
    assert partly[0].startswith("Passages that say the whole query: 0.")
    assert len(partly) > 2 and all("[Related only" in each for each in partly[1:] if "Link:" in each)


def test_an_ad_is_marked_wherever_it_shows(ask):
    found = ask("search", query="zephyrine", mode="keyword")

    assert "query: 0, and 1 more in ads." in found and "[Ad: in a sponsor read]" in found
    turns = ask("read_transcript", episode_id=1, start="about 4:30", end=360).split("\n\n")[1:]
    assert ["[Ad: partly in a sponsor read]" in each for each in turns] == [False, True, False]
    assert re.search(r"Sponsor reads: 5:\d\d to 5:\d\d", ask("describe_episode", episode_id=1))


@pytest.mark.parametrize(("query", "start"), [("Katarina", "start"), ("naïve", "word")])
def test_the_place_of_a_hit_leads_to_it_in_the_transcript(ask, query, start):
    episode_id, place = re.search(r"episode (\d+)\).* (\S+)\n", ask("search", query=query, mode="keyword")).groups()

    assert query in ask("read_transcript", episode_id=episode_id, max_words=1, **{start: place})


def test_reading_on_gives_every_turn_once_each_with_a_link(ask, archive):
    turns, word = [], 0
    while word is not None:
        answer = ask("read_transcript", episode_id=2, word=word, max_words=400)
        turns += re.findall(rf"^[\d:]+ · [\w ]+ · {SITE}/episodes/2\?t=(\d+)#moment\n(.*)", answer, re.MULTILINE)
        word = next(map(int, re.findall(r"word=(\d+)", answer)), None)
        assert len(answer.split()) < 500

    assert turns == [(f"{each.start:.0f}", each.text) for each in archive.segments(2)]
    assert answer.endswith("The transcript ends here.")


def test_an_episode_has_its_summary_and_chapters_with_links(ask, archive):
    episode, answer = archive.episode(1), ask("describe_episode", episode_id=1)

    assert episode.summary and episode.chapters
    for text in [*(each.text for each in episode.summary), *(each.title for each in episode.chapters)]:
        assert re.search(rf"{re.escape(text)} · {SITE}/episodes/1\?t=", answer)


@pytest.mark.parametrize(
    ("tool", "count"), [("list_shows", 2), ("list_episodes", 13), ("list_speakers", 4), ("list_topics", 4)]
)
def test_a_list_is_paged(ask, tool, count):
    first = ask(tool, limit=count - 1)
    rest = ask(tool, cursor=re.search('cursor="(.*)"', first)[1])

    assert len(set(re.findall("^- .*", f"{first}\n{rest}", re.MULTILINE))) == count and "cursor" not in rest


def test_a_trend_counts_the_mentions_of_each_period(ask):
    lines = ask("trends", queries=["Katarina"], by="month", date_to="2024-02").splitlines()

    assert lines[1] == "month | episodes | Katarina (per 10,000 words)"
    assert [each.partition(" (")[0] for each in lines[2:4]] == ["2024-01 | 1 | 1", "2024-02 | 1 | 0"]
    assert lines[4:] == [f"Link: {SITE}/trends?q=Katarina&by=month&to=2024-02"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search", {"query": " "}, "query: String should have at least 1 character"),
        ("search", {"query": "tide", "from": "2024"}, "from: Extra inputs are not permitted. The arguments are query"),
        ("search", {"query": "tide", "limit": 500}, "limit: Input should be less than or equal to 25"),
        ("search", {"query": "tide", "date_from": "soon"}, "soon"),
        ("search", {"query": "tide", "episode_id": 99}, "There is no episode 99"),
        ("search", {"query": "tide", "cursor": "next"}, "The cursor is not one"),
        ("read_transcript", {}, "episode_id: Field required"),
        ("read_transcript", {"episode_id": 2, "start": "later"}, "is not a time such as"),
        ("read_transcript", {"episode_id": 2, "start": "2:00:00"}, "ends at 9:59"),
        ("read_transcript", {"episode_id": 2, "start": 60, "end": 30}, "comes before the start"),
        ("read_transcript", {"episode_id": 13, "start": 60}, "has no times. Give `word`"),
        ("read_transcript", {"episode_id": 13, "word": 500}, "has only"),
        ("list_episodes", {"show": "Tak"}, "There is no show 'Tak'. list_shows names them."),
        ("describe_topic", {"topic_id": 99}, "There is no topic 99"),
        ("trends", {"show": "Talk"}, "Give `queries` or `topic_ids`"),
    ],
)
def test_a_mistake_is_an_error_that_names_its_cause(ask, tool, arguments, cause):
    answer = ask(tool, **arguments)

    assert answer.startswith("Error: ") and cause in answer


@pytest.mark.only_on("sqlite")
def test_with_no_server_a_hit_also_links_to_the_publishers_audio(facade, server):
    words = server.serve("/1.vtt", vtt("The walrus slept"), "text/vtt")
    facade.add(server.serve("/feed.xml", rss(item(1, transcript_link(words)))))
    facade.sync()

    served, alone = (
        call_tools(server_of(facade, Links(SITE, is_served=is_served)), ("search", {"query": "the walrus slept"}))[0]
        for is_served in (True, False)
    )

    assert alone == f"{served}\nPublisher's audio: {server.url('/audio/1.mp3')}#t=1"


def test_a_turn_whose_time_is_an_estimate_says_so(facade, tmp_path):
    (tmp_path / "talk.txt").write_text(f"[00:00:00] Ada: {'It was a long day. ' * 70}\n\n[00:03:00] Tom: It was.")
    facade.add(tmp_path / "talk.txt")
    rows = list(facade.every_segment())
    answer = "\n".join(ReadTranscript(episode_id=1).answer(facade, Links(SITE)))

    assert rows[1].margin > 10 and rows[-1].margin == 0
    assert re.search(r"\nabout \d:\d\d · Ada", answer) and "\n3:00 · Tom" in answer
    assert "times are estimates" in "\n".join(DescribeEpisode(episode_id=1).answer(facade, Links(SITE)))
