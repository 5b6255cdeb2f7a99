import pytest

from tests.app.searching import ask, site_after, write_turns

SPEAKERS = ["Rahul Vohra", "Dr. Fei Fei Li", "Mark Field", "Marketing", "Speaker 2", "Andrew ‘Boz’ Bosworth"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("understand")
    for at, name in enumerate(SPEAKERS):
        write_turns(top / "Show" / f"{at}.json", "Host: Mark Twain knew about pricing.", f"{name}: Pricing is hard.")
    write_turns(top / "Show" / "first.json", "Host: Here is Tom Wilkie.", "Tom: Pricing is easy.")
    write_turns(top / "Show" / "namesake.json", "Host: Here is Tom Jones.", "Tom: Pricing is dull.")
    write_turns(top / "Secret" / "1.json", "Ada Byron: Pricing is private.")
    with site_after(top, ("add", top / "Show"), ("add", "--private", top / "Secret")) as client:
        yield client


@pytest.mark.parametrize(
    ("q", "label"),
    [
        ("What did Rahul Vohra say about pricing?", "Said by Rahul Vohra"),
        ("what does vohra think of pricing", "Said by Rahul Vohra"),
        ("Vohra’s pricing", "Said by Rahul Vohra"),
        ("rahul vohra on pricing", "Said by Rahul Vohra"),
        ("What is good pricing, according to Rahul?", "Said by Rahul Vohra"),
        ("What does Fei-Fei Li say about pricing?", "Said by Fei Fei Li"),
        ("Andrew Bosworth on pricing", "Said by Andrew ‘Boz’ Bosworth"),
        ("What did Marketing think of the pricing?", "Said by Marketing"),
        ("What did Tom Wilkie say about pricing?", "Said by Tom Wilkie"),
        ("How did Rahul Vohra learn pricing?", "Said by or about Rahul Vohra"),
        ("What do people say about Rahul Vohra?", "About Rahul Vohra"),
        ("What did Mark Twain say about pricing?", None),
        ("how did mark twain learn pricing", None),
        ("What does the field say about pricing?", None),
        ("How does pricing change marketing?", None),
        ("What did Speaker 2 say about pricing?", None),
        ("What did Ada Byron say about pricing?", None),
        ('What did "Rahul Vohra" say about pricing?', None),
    ],
)
def test_a_speakers_name_is_read_by_the_words_around_it(site, q, label):
    assert ask(site, q, "best")["understood"]["label"] == label


@pytest.mark.parametrize("q", ["pricing", "Rahul Vohra", "marketing budget", "what OR why OR how", "who are you"])
def test_a_subject_or_a_name_alone_is_no_question(site, q):
    assert ask(site, q, "best")["understood"] is None


@pytest.mark.parametrize(
    ("q", "terms"),
    [
        ("What did Rahul Vohra say about pricing?", "what did about pricing"),
        ("What do people say about pricing?", "what do about pricing"),
        ("Which think tank studies people?", "which think tank studies people"),
    ],
)
def test_question_words_and_the_speaker_are_not_search_terms(site, q, terms):
    answer = ask(site, q, "best")

    assert answer["understood"]["terms"] == terms.split()
    assert not {"say", "vohra"} & set(answer["unsaid"])


def test_a_first_name_stands_for_the_person_only_where_their_whole_name_is_said(site):
    for name, said in (("Wilkie", "easy"), ("Jones", "dull")):
        assert said in ask(site, f"What did Tom {name} say about pricing?", "best")["hits"][0]["text"]


def test_a_question_with_no_subject_lists_what_the_speaker_said(site):
    assert [hit["speaker"] for hit in ask(site, "What did Rahul Vohra say?", "best")["hits"]] == ["Rahul Vohra"]


def test_the_speaker_can_be_taken_away_and_never_overrides_a_filter(site):
    q = "What did Rahul Vohra say about pricing?"

    assert ask(site, q, "best")["hits"][0]["speaker"] == "Rahul Vohra"
    assert ask(site, q, "best", infer_speaker=False)["understood"]["speaker"] is None
    assert {hit["speaker"] for hit in ask(site, q, "best", speaker="Marketing")["hits"]} == {"Marketing"}
    assert "Rahul Vohra" not in {hit["speaker"] for hit in ask(site, f"{q} -speaker:vohra", "best")["hits"]}
