"""PDF files: one section, or a whole project manual."""

import shutil
from collections import defaultdict
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium

from search.domain.tree import Document, Notice, NoticeKind, UnreadableFile
from search.limits import MAX_PAGES
from search.readers.external.processes import install_command
from search.readers.layout.headers_footers import remove_running_lines
from search.readers.layout.order import place_boxes, place_late_lines
from search.readers.layout.pages import PrintedPage
from search.readers.layout.pdf_page import PageReader
from search.readers.layout.printed import assemble_pages
from search.readers.layout.wrapping import mark_wrapping
from search.readers.manual.notices import page_ranges
from search.readers.symbols import UNKNOWN

# PDFium is not thread-safe, even across documents.
_PDFIUM = Lock()
# PDFium keeps every object that it has parsed until the document is closed.
_PAGES_PER_OPENING = 2500
_INSTALL_TESSERACT = f"Install Tesseract with `{install_command('tesseract-ocr', 'tesseract')}`"
_BLANK = "No text on {}: blank, or a picture without words."
_UNREAD = f"The scan or picture on {{}} was not read. {_INSTALL_TESSERACT}, and import the file again."
_GARBLED = f"The text on {{}} is garbled by its font. {_INSTALL_TESSERACT} to read it, or export it again."
_RECOGNIZED = "The text on {} was recognised from a picture (OCR). Check its numbers against the page."
_UNKNOWN_LETTERS = f"A font on {{}} does not identify some characters. They are shown as {UNKNOWN}."


def read_pdf(name: str, content: bytes, addendum: bool = False) -> Document:
    _check_whole(content)
    with _PDFIUM:
        pages = _read_pages(content)
        wanted = [index for index, page in enumerate(pages) if page.may_be_scan or page.is_garbled]
        tesseract = shutil.which("tesseract") if wanted else None
        if tesseract:
            # NumPy takes longer to load than most sections take to read.
            from search.readers.scanned_pdf import recognize_pages

            with _open(content) as scans:
                recognize_pages(scans, pages, wanted, tesseract)
    unread = not tesseract and any(page.may_be_scan for page in pages)
    remedy = f"{_INSTALL_TESSERACT}, and import the file again." if unread else "Export it again."
    cause = "it is a scan" if unread else "its pages are blank, or pictures without words"
    if not any(page.lines for page in pages):
        raise UnreadableFile(f"The PDF has no text: {cause}. {remedy}")
    remove_running_lines(pages)
    if not any(page.lines for page in pages):
        raise UnreadableFile(f"The PDF has no text but its headers and footers: {cause}. {remedy}")
    for page in pages:
        place_late_lines(page)
    mark_wrapping(pages, slack=0)
    for page in pages:
        place_boxes(page)
    document = assemble_pages(name, pages, addendum)
    recognized = {number for number, page in enumerate(pages, 1) if page.is_recognized}
    for section in document.sections if recognized else ():
        section.recognized_pages = tuple(
            sorted({node.page for node in section.walk() if node.page and node.page in recognized})
        )
    document.notices[:0] = _page_notices(pages, unread)
    return document


def _page_notices(pages: list[PrintedPage], unread: bool) -> list[Notice]:
    found: dict[tuple[NoticeKind, str], list[int]] = defaultdict(list)
    for number, page in enumerate(pages, 1):
        if page.may_be_scan and unread:
            found[NoticeKind.NO_TEXT, _UNREAD].append(number)
        elif not page.lines:
            found[NoticeKind.NO_TEXT, _BLANK].append(number)
        elif page.is_garbled:
            found[NoticeKind.NO_TEXT, _GARBLED].append(number)
        elif page.is_recognized:
            found[NoticeKind.RECOGNIZED, _RECOGNIZED].append(number)
        elif page.has_unknown_letters and any(UNKNOWN in line.text for line in page.lines):
            found[NoticeKind.NO_TEXT, _UNKNOWN_LETTERS].append(number)
    return [Notice(kind, wording.format(page_ranges(numbers))) for (kind, wording), numbers in found.items()]


def _check_whole(content: bytes) -> None:
    if b"%PDF-" not in content[:1024]:
        raise UnreadableFile(
            "This is not a PDF, whatever its name says. Download it again, or give it the extension of its"
            " real format."
        )
    # PDFium reads what it can of half a file, and the rest would be lost in silence.
    if b"%%EOF" not in content[-4096:] and b"%%EOF" not in content.rstrip(b"\0 \r\n")[-4096:]:
        raise UnreadableFile("The PDF is cut off: its end is missing. Copy or download it again.")


def _open(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise UnreadableFile(
                "The PDF is encrypted. Open it with its password, save a copy without one, and import that."
            ) from None
        raise UnreadableFile("The PDF is damaged, or has no pages. Export or download it again.") from None


def _read_pages(content: bytes) -> list[PrintedPage]:
    with _open(content) as document:
        count = len(document)
    if count > MAX_PAGES:
        raise UnreadableFile(
            f"The PDF has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it, or raise"
            " SPECR_MAX_PAGES."
        )
    pages = []
    numbered = False
    for first in range(0, count, _PAGES_PER_OPENING):
        with _open(content) as document:
            document.init_forms()
            for index in range(first, min(first + _PAGES_PER_OPENING, count)):
                try:
                    source = document[index]
                    page, numbered = PageReader(source, index + 1).read(margin_numbers_expected=numbered)
                except pypdfium2.PdfiumError:
                    raise UnreadableFile(
                        f"Page {index + 1} of the PDF is damaged. Export or download the file again."
                    ) from None
                source.close()
                pages.append(page)
    return pages
