"""Cut an episode into chapters, title them, and choose their gists and its summary.

The evidence for a start is a change of words or meaning, a question from whoever asks most, a new turn or paragraph,
phrasing such as "moving on", and a pause. Each weight has a second part for interviews, which are recognised by two
main voices and some questions. Embeddings are measured against the episode's own mean, so that the weights suit any
model. The weights were fitted on interviews, a news podcast, physics lectures and meetings, and on excerpts and
bulletins spliced from them. What carries over least to a new kind of show is how many chapters it should have.

A phrase makes a better title when it is said often and by several people, comes early or in a question, and is rare in
the rest of the episode and in the public shows. Each sentence of a summary is chosen for the terms that the others
lack, and an early one that presents a guest or what is coming gains.

To measure and fit, a set is a folder with `episodes/` and `boundaries.json`, which lists by file name the seconds at
which each later chapter starts. A titled set also has `titles.json`, with each chapter's start and title.

    python -m benchmarks.chapters SET... --titled SET... --held-out
    python -m benchmarks.chapter_fitting SET... --titled SET...

After changing the weights or the method, raise `METHOD` in `store/derived/chapters.py`, and the next sync does every
episode again.
"""
