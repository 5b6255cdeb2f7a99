from tests.subjects import subject_of, write_show


def test_a_questions_topics_are_those_of_its_search_terms_and_not_of_the_speakers_name(facade, tmp_path):
    show = write_show(tmp_path / "talk")
    (show / "guest.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:05.000\n<v Rocket Moon>Mind the oven.\n")
    facade.add(show)
    facade.train()

    asked = facade.search("What does Rocket Moon say about the oven?")

    assert asked.understood.speaker == "Rocket Moon"
    assert asked.topics == facade.search("oven").topics
    assert subject_of(asked.topics[0].keywords) == "baking"


def test_a_stop_word_does_not_bring_in_the_topics_of_a_word_with_its_stem(facade, tmp_path):
    show = write_show(tmp_path / "talk")
    for path in show.glob("football-*"):
        path.write_text(path.read_text().replace("goal", "downs"))
    facade.add(show)
    facade.train()

    assert subject_of(set(facade.search("downs").topics[0].keywords) - {"downs"}) == "football"
    assert facade.search("oven down").topics == facade.search("oven").topics
