"""A made-up sponsor read, intro and outro, and talk to set them in."""

import random

from tests.subjects import FILLER, SUBJECTS

READ = (
    "This episode is brought to you by Zephyrine. Zephyrine makes it easy to plan your week in minutes. "
    "Thousands of teams rely on Zephyrine to save time. Try it for free at zephyrine.com/harbour."
)
INTRO = "Welcome to Slack Water, the podcast about small boats and the people who keep them afloat."
OUTRO = "Thank you for listening to Slack Water. Tell a friend about the show, and join us again next week."

_LINKS = ("I think the", "and he had a", "but it was kind of a", "because of the", "really near the", "so she said")


def chat(seed, turns=8, subject="sailing"):
    """Turns of idle talk, in which few runs of words recur."""
    rng = random.Random(f"{subject} {seed}")

    def sentence():
        clauses = (f"{rng.choice(_LINKS)} {' '.join(rng.sample(SUBJECTS[subject], 3))}" for _ in range(2))
        return f"{rng.choice(FILLER).capitalize()}, {', '.join(clauses)}."

    return [" ".join(sentence() for _ in range(4)) for _ in range(turns)]


def text_between(parts, start, end):
    """The text from one (position, offset) to another."""
    lines = [part.text for part in parts[start[0] : end[0] + 1]]
    lines[-1] = lines[-1][: end[1]]
    return " ".join(lines)[start[1] :]


def said(facade, episode_id):
    """The kind and text of each stretch that is set aside."""
    found = facade.transcript(episode_id)
    return [
        (
            ad.kind,
            text_between(found.segments, (ad.first_position, ad.first_offset), (ad.last_position, ad.last_offset)),
        )
        for ad in found.ads
    ]
