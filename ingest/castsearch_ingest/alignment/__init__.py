"""Fit a transcript's times to a recording: check the times that it has, or find them from recognised words.

The check recognises a few short stretches, spread over the text and ending with its last words, and compares when each
was heard with when it is written. To align, the whole recording is recognised and its words are matched with the
written ones. Unmatched words share the speech that was heard in their place. Beside an ad, they are parted at the end
of a turn or sentence, and stay with their neighbours.
"""
