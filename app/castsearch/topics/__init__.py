"""Topic models: arrays in, arrays out. docs/reference/topics.md has the formulas.

Topics last from one model to the next in three steps:

1. With unchanged options, EM starts from the old topics (`learning/continuation.py`). The text is also clustered
   afresh, and a cluster unlike every old topic joins as a new subject. With a fixed number of topics, it displaces the
   most redundant old one.
2. New topics are matched to old ones, one to one and most alike first, by the cosine of their most salient terms
   (`matching.py`). This also works across a fresh start, and between kinds of model.
3. An unmatched old topic is retired, and comes back if a later model finds it again. Meanwhile the topic most like it
   carries its label and hiding, unless that label was given under a model of text that is now private or removed.

An automatic label stays while each of its parts is among the topic's best phrases, and one is among the best three.
"""
