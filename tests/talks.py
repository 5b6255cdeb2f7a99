"""Made-up talks and recordings, each unlike the others, and long enough to be recognised after an edit."""

import io
import random
import wave

import numpy as np

OPENING = "Welcome back to the harbour programme, which comes to you from the old boathouse."
_COMMON = "the a of and we tide boat rope gull quay was is at on in north low high nets fog".split()  # noqa: SIM905


def talk(number, length=120):
    """Its words. Every tenth is `mark<number>x`, and the thirtieth is `name<number>x`."""
    rng = random.Random(number)
    words = [f"mark{number}x" if at % 10 == 0 else rng.choice(_COMMON) for at in range(length)]
    words[29] = f"name{number}x"
    return [*OPENING.split(), *words]


def captions(words, speaker="Ada"):
    cues = (
        f"{at // 600:02}:{at // 10 % 60:02}.000 --> {at // 600:02}:{at // 10 % 60:02}.900\n"
        f"<v {speaker}>{' '.join(words[at : at + 10])}\n"
        for at in range(0, len(words), 10)
    )
    return "WEBVTT\n\n" + "\n".join(cues)


def talk_vtt(number, changed=None):
    """With `changed`, the word at that place is another."""
    return captions(["edited" if at == changed else word for at, word in enumerate(talk(number))])


def recording(number, tag="", seconds=1):
    """A WAV file of noise, with a title if there is a `tag`."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.random.default_rng(number).integers(-9000, 9000, 8000 * seconds, np.int16).tobytes())
    data = file.getvalue()
    if tag:
        title = tag.encode().ljust(16, b"\0")
        info = b"LIST" + (28).to_bytes(4, "little") + b"INFOINAM" + (16).to_bytes(4, "little") + title
        data = b"RIFF" + (len(data) + len(info) - 8).to_bytes(4, "little") + data[8:36] + info + data[36:]
    return data
