"""Fit a transcript's times to a recording: check the times that it has, or find them from recognised words.

1. `check.py` takes six stretches of four seconds for each quarter of an hour, up to 48. The last holds the last words,
   which every ad moves. `probes.py` joins six into one of Whisper's windows. The times fit if enough are understood,
   and each is written within 1.2 seconds of where it was heard.
2. Otherwise the whole recording is recognised. `matching.py` chains runs of three equal words, and fills the gaps with
   words that are spelt alike. `placing.py` shares the speech between two matches among the words that are left.
"""
