import io
import zipfile
from datetime import UTC, datetime

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.formats import pdf, word
from tests.ingest.transcripts.reading import chapters_of, details_of, turns

TALK = [("Ada Li", 1000, "The fog lifts."), ("Bo Ng", 64_000, "Then we row.")]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(**parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def docx(*blocks):
    notes = f'<w:footnotes {W}><w:footnote w:id="2">{paragraph("A note.")}</w:footnote></w:footnotes>'
    document = f"<w:document {W}><w:body>{''.join(blocks)}</w:body></w:document>"
    return zipped(**{"word/document.xml": document, "word/footnotes.xml": notes})


def paragraph(text, style="Normal", more=""):
    runs = "<w:br/>".join(f"<w:t>{line}</w:t>" for line in text.split("\n"))
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r>{runs}</w:r>{more}</w:p>'


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_a_teams_document_gives_its_turns_and_date_without_its_header():
    lines = ["Crew call", "March 2, 2022, 9:30AM", "2m 4s", "Bo Ng started transcription"]
    lines += ["\nAda Li   0:01\nThe fog lifts.", "\nBo Ng   1:04\nThen we row.", "Bo Ng stopped transcription"]
    content = docx(*map(paragraph, lines))
    assert (turns(content), details_of(content).published) == (TALK, datetime(2022, 3, 2, 9, 30, tzinfo=UTC))


@pytest.mark.parametrize("header", [[], [("Time", "Speaker", "Text")]])
def test_a_transcript_may_be_a_table(header):
    assert turns(docx(table(*header, ("0:01", "Ada Li", "The fog lifts."), ("1:04", "Bo Ng", "Then we row.")))) == TALK


def test_a_documents_headings_are_chapters_and_its_notes_and_deletions_are_not_speech():
    edits = (
        "<w:del><w:r><w:delText> falls.</w:delText></w:r></w:del><w:ins><w:r><w:t> lifts.</w:t></w:r></w:ins>"
        '<w:r><w:footnoteReference w:id="2"/></w:r>'
    )
    content = docx(
        *(paragraph("Weather", "Heading1"), paragraph("[0:01] Ada Li: The fog", more=edits)),
        *(paragraph("Oars", "Heading1"), paragraph("[1:04] Bo Ng: Then we row.")),
    )
    assert (turns(content), chapters_of(details_of(content))) == (TALK, [(1000, "Weather"), (64_000, "Oars")])


def test_rtf_gives_its_text():
    content = rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\b Zo\'e9:} The fog lifts.\par Bo: Then we row.\par}"
    assert turns(content) == [("Zoé", None, "The fog lifts."), ("Bo", None, "Then we row.")]


def test_a_document_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="unpacked, it is larger than the limit of 32 MB"):
        turns(zipped(**{"word/document.xml": bytes(word.LARGEST_PART + 1)}))


def test_another_kind_of_zip_is_refused_with_what_to_do():
    with pytest.raises(BadInput, match="save the transcript as DOCX or text"):
        turns(zipped(mimetype="application/vnd.oasis.opendocument.text"))


def drawn(*contents, password=None):
    def record(**fields):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in fields.items()})

    writer, data = PdfWriter(), io.BytesIO()
    font = record(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Courier"))
    for content in contents:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(content)
        page[NameObject("/Resources")] = record(Font=record(F1=font))
        page.replace_contents(stream.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(data)
    return data.getvalue()


def typed(*lines):
    return f"BT /F1 9 Tf 14 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode()


def test_a_pdf_loses_its_running_heads_and_page_numbers_and_mends_broken_words():
    content = drawn(
        typed("Harbour histories, tape 4", "LI: Who kept the lighthouse?", "NG: My well-", "known aunt kept the", "1"),
        typed("Harbour histories, tape 4", "light-", "house.", "LI: Alone?", "Page 2 of 2"),
    )
    assert [(who, text) for who, _, text in turns(content)] == [
        ("LI", "Who kept the lighthouse?"),
        ("NG", "My well-known aunt kept the lighthouse."),
        ("LI", "Alone?"),
    ]


def test_a_court_transcript_loses_its_line_numbers():
    lines = ["THE COURT: How many", "boats?", "MR. NG: We had", "12 boats."] * 3
    content = drawn(typed(*(f"{number} {line}" for number, line in enumerate(lines, 1))))
    assert turns(content) == [("THE COURT", None, "How many boats?"), ("MR. NG", None, "We had 12 boats.")] * 3


@pytest.mark.parametrize("stamp", [b"", typed("Box 12")])
def test_a_scanned_pdf_says_so(stamp):
    with pytest.raises(BadInput, match=r"scanned PDF.*OCR"):
        turns(drawn(b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q " + stamp))


def test_a_pdf_is_read_unless_opening_it_needs_a_password():
    assert turns(drawn(typed("The fog lifts."), password="")) == [(None, None, "The fog lifts.")]
    with pytest.raises(BadInput, match="needs a password"):
        turns(drawn(typed("The fog lifts."), password="oar"))


def test_a_pdf_whose_pages_unpack_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="unpacked, it is larger than the limit of 64 MB"):
        turns(drawn(*[b" " * (pdf.LARGEST_CONTENT // 2 + 1)] * 2))
