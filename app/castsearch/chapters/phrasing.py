"""What people say when they change the subject, and when they do not. Entries have one or two words."""

import numpy as np

_PHRASING = {
    "opener": """so, now, okay, ok, alright, all right, right, anyway, anyways, great, good, cool, excellent, awesome,
        perfect, bon, alors, voilà, bueno, bien, vale, ahora, gut, jetzt, nun, allora, bene, goed, bom, agora""",
    "next": """next, moving on, move on, moving to, move to, moving along, move onto, move along, turning to, turn to,
        meanwhile, elsewhere, lastly, finally, switch gears, switching gears, shift gears, shifting gears, segue,
        speaking of, brings us, brings me, takes us, leads us, leads me, now to, other news, coming up, welcome back,
        jump to, jump into, dive into, suivant, suivante, prochain, passons, siguiente, pasamos, pasemos, nächste,
        nächsten, nächstes, kommen wir, prossimo, passiamo, volgende, próximo""",
    "proposal": """let's, let s, let us, let me, we'll, we ll, we will, shall we, i'd like, would like, i want,
        i wanted, i wanna, i will, i'll, i ll, i'm going, m going, we're going, re going, we're gonna, i'm gonna,
        we have, we've got, we can, time for, time to, parlons, vamos a, hablemos, lass uns, parliamo, laten we""",
    "telling": """talk about, discuss, look at, tell us, tell me, ask about, ask you, start with, begin, introduce,
        show you, present, go to, go on, go over, go through, get into, come to, return to, back to, cover, explain""",
    "agenda": """topic, topics, subject, item, items, agenda, section, segment, story, news, headline, chapter,
        questions, question, presentation, example, today, this week, thema, sujet, tema, argomento, onderwerp""",
    "recalling": """you mentioned, you said, you wrote, you've said, you've written, you've talked, you've mentioned,
        you talk, you write, you tweeted, you spoke, you've been, you've had, you're a, you were, we talked,
        we mentioned, earlier""",
    "asking": """what's the, what's your, what is, what are, what was, what do, what about, how do, how did, how does,
        can you, could you, do you, your""",
    "counting": "first, second, third, fourth, last, final, another, also, one more, other",
    "thanks": "thanks, thank, welcome, bye, cheers, merci, gracias, danke, grazie, bedankt, obrigado, obrigada",
    "closing": """anything else, any other, any questions, any more, any further, any final, any comments, anything to,
        to add, that's it, that s, that's all, wrap up, wraps up, wrap, that concludes, so much, very much, enough,
        sounds good, makes sense, stay tuned, right back""",
    "reply": "yeah, yes, yep, no, nope, sure, exactly, absolutely, mm, hmm, oh, true, oui, non, ja, nein, sí, sim",
    "link": """but, because, cause, or, which, if, for, otherwise, however, therefore, like, even, mais, parce, pero,
        porque, aber, weil, denn, ma, perché, maar, mas""",
    "and": "and, then, et, y, und, e, en",
    "pointer": """it, it's, its, that, that's, they, they're, them, their, he, he's, she, she's, his, her, those, these,
        this, there""",
    "hedge": """i think, i mean, you know, maybe, just, really, actually, basically, probably, kind of, sort of, not,
        don't""",
}

KINDS = tuple(_PHRASING)
_ENTRIES = [[entry.split() for entry in entries.split(",")] for entries in _PHRASING.values()]
_WORDS = dict.fromkeys(word for entries in _ENTRIES for entry in entries for word in entry)
WORD_NUMBERS = {word: number for number, word in enumerate(_WORDS, start=1)}  # Any other word is 0.


def _kinds_by_pair() -> np.ndarray:
    table = np.zeros((len(WORD_NUMBERS) + 1,) * 2, np.uint16)
    for bit, entries in enumerate(_ENTRIES):
        for entry in entries:
            table[tuple(WORD_NUMBERS[word] for word in entry)] |= 1 << bit
    return table


_KINDS_BY_PAIR = _kinds_by_pair()


def find_phrasing(numbers: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind, the places in a run of word numbers at which such a phrase starts."""
    bits = _KINDS_BY_PAIR[numbers, np.append(numbers[1:], 0)]
    places = np.flatnonzero(bits)
    found = bits[places]
    return {kind: places[found & (1 << bit) > 0] for bit, kind in enumerate(KINDS)}
