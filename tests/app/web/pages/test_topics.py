from itertools import combinations

import numpy as np

from castsearch.explore.terms import Point, TopicMap
from castsearch.jobs.progress import Progress
from castsearch.stages.topics.options import MOST_TOPICS, TrainOptions
from castsearch.stages.topics.train import train
from castsearch.web.rendering.topic_map import SIZE, lay_out
from tests.radio import topic_on
from tests.reading import having, link, notices, read, submit, texts

SEGMENTS = "//*[@id='segments']/ol/li"


def test_every_topic_is_listed_with_a_sparkline_and_stands_on_the_map(visitor):
    topics, page = visitor.get("/api/v1/topics").json()["items"], read(visitor.get("/topics?q=ferry"))
    links = [f"/topics/{topic['id']}" for topic in topics]
    assert sorted(page.xpath(f"//li[svg[{having('spark')}]]//a/@href")) == sorted(links)
    assert page.xpath(f"//svg[{having('map')}]/a/@href") == links
    assert texts(page, f"//g[{having('query')}]/text") == ["ferry"]


def test_crowded_topics_are_spread_out_within_the_map():
    places = np.random.default_rng(1).normal(size=(60, 2)) ** 3
    points = [Point(f"Subject {at}", x, y, at, 1 / 60) for at, (x, y) in enumerate([*places, places[0]])]
    bubbles = lay_out(TopicMap(points, [], None)).topics
    assert all(0 < each.x < SIZE[0] and 0 < each.y < SIZE[1] for each in bubbles)
    assert all(np.hypot(a.x - b.x, a.y - b.y) > a.radius + b.radius for a, b in combinations(bubbles, 2))
    level = [(a, b) for a, b in combinations(bubbles, 2) if abs(a.y + a.radius - b.y - b.radius) < 12]
    assert all(abs(a.x - b.x) > 3.5 * len(a.label + b.label) + 10 for a, b in level)


def test_a_topics_page_has_its_keywords_shows_and_the_segments_of_any_period(visitor):
    topic = topic_on(visitor, "railway")
    page = read(visitor.get(f"/topics/{topic['id']}"))
    assert texts(page, f"//header//a[{having('chip')}]") == topic["keywords"]
    assert texts(page, "//*[@aria-labelledby='shows']//li/a") == ["Coast Radio"]
    (december,) = page.xpath("//svg/a[contains(title, '2024-12')]/@href")[:1]
    assert set(texts(read(visitor.get(december)), f"{SEGMENTS}/h3")) == {"2024-12-05 Coast"}


def test_a_topics_segments_can_be_paged(visitor):
    first = read(visitor.get(f"/topics/{topic_on(visitor, 'curtain')['id']}"))
    second = read(visitor.get(link(first, "Next")))
    assert len({*first.xpath(f"{SEGMENTS}/h3/a/@href"), *second.xpath(f"{SEGMENTS}/h3/a/@href")}) == 20


def test_the_owner_labels_and_hides_a_topic(owner):
    topic = topic_on(owner, "cider")
    path = f"/topics/{topic['id']}"
    assert texts(read(submit(owner, path, "/edit", label="Fruit <b>growing</b>")), "//h1") == ["Fruit <b>growing</b>"]
    submit(owner, "/library/topics", "/topics", **{f"label-{topic['id']}": "", f"hidden-{topic['id']}": "on"})
    assert texts(read(owner.get(path)), "//h1") == [topic["label"]]
    owner.cookies.clear()
    assert owner.get(path).status_code == 404
    assert not any(
        f'"{path}"' in owner.get(page).text for page in ("/", "/topics", "/episodes/1", "/shows/1", "/trends")
    )


def test_a_retired_topics_page_says_so(owner):
    before = {topic["id"] for topic in owner.get("/api/v1/topics").json()["items"]}
    train(owner.app.state.site.archive.runtime.archive, TrainOptions(topics=2, fresh=True), Progress())
    owner.app.state.site.archive.runtime.live.refresh()
    retired = min(before - {topic["id"] for topic in owner.get("/api/v1/topics").json()["items"]})
    assert "This topic was retired" in texts(read(owner.get(f"/topics/{retired}")), "//main")[0]


def test_one_save_keeps_every_label_that_was_changed(owner):
    labels = {topic_on(owner, word)["id"]: f"All about {word}" for word in ("cider", "curtain")}
    saved = submit(owner, "/library/topics", "/topics", **{f"label-{at}": label for at, label in labels.items()})
    assert notices(saved) == ["Saved 2 topics."]
    assert {at: owner.get(f"/api/v1/topics/{at}").json()["label"] for at in labels} == labels


def test_the_labels_of_the_largest_model_fit_in_one_form(owner):
    fields = {f"{name}-{at}": "on" for at in range(MOST_TOPICS) for name in ("label", "hidden")}
    fields |= {f"was_{name}": value for name, value in fields.items()}
    (csrf, *_) = read(owner.get("/library/topics")).xpath("//input[@name='csrf']/@value")
    assert notices(owner.post("/library/topics", data=fields | {"csrf": csrf})) == ["Saved 0 topics."]


def test_a_topic_has_the_same_share_of_a_lone_show_as_of_the_archive(owner):
    submit(owner, "/shows/2", "/remove")
    path = f"/topics/{topic_on(owner, 'ferry')['id']}"
    figure = f"//li[.//a[starts-with(@href, '{path}')]]/span[{having('figure')}]"
    (share,) = texts(read(owner.get("/shows/1")), figure)
    assert texts(read(owner.get(path)), f"//*[{having('lede')}]") == [f"{share} of the archive’s speech"]
    assert all(texts(read(owner.get(page)), figure) == [share] for page in ("/", "/topics", "/library/topics"))
