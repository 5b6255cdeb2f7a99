"""The `Castsearch` class, which the commands, the API and the pages all call. Each file adds one group of methods.

A method imports what it needs when it is called, so that opening an archive loads no numerical library.
"""

from castsearch.facade.adding import Adding
from castsearch.facade.alerting import Alerting
from castsearch.facade.chapters import Chapters
from castsearch.facade.editing import Editing
from castsearch.facade.exporting import Exporting
from castsearch.facade.operating import Operating
from castsearch.facade.reviewing import Reviewing
from castsearch.facade.searching import Searching
from castsearch.facade.signing_in import SigningIn
from castsearch.facade.speakers import Speakers
from castsearch.facade.spellings import CorrectingSpellings


class Castsearch(
    Adding,
    Operating,
    Searching,
    Exporting,
    Editing,
    CorrectingSpellings,
    Chapters,
    Speakers,
    Reviewing,
    Alerting,
    SigningIn,
):
    """An open archive, as its owner sees it. Threads may share one.

    with Castsearch("archive") as archive:
        archive.add("talks")
        archive.sync()
        hits = archive.search("flood wall").hits
    """
