"""Answer questions: understand one, find its candidates, rerank them, and pick the sentences that answer.

A conversation's candidates are scored by signals of their own: how much the episode is about the question, the meaning
of what is left without the words that point to the episode, near synonyms, the speaker, and the kind of answer. Prose
that one voice reads out keeps the signals of `best`. The cross-encoder's score is added to the first.
"""
