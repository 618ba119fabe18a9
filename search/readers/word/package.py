"""Opens a Word file within the stated limits, or says why it cannot be opened."""

import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.opc.pkgreader import PackageReader
from lxml import etree
from lxml.etree import _Element as Element

from search.readers.limits import MAX_FILE_MB, MAX_MARKUP_MB, MAX_NESTING, MEGABYTE
from search.readers.tree import UnreadableFile
from search.readers.word.markup import W

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = 'Open it in Word or LibreOffice, save it as "Word Document (.docx)", and import that.'
_TOO_DEEP = f"Elements are nested more than {MAX_NESTING} deep. {_SAVE_AGAIN}"


class WordPackage:
    def __init__(self, content: bytes) -> None:
        _check_kind(content)
        try:
            _check_size(content)
            reader = PackageReader.from_file(BytesIO(content))
            self._parts = {name: blob for name, _, _, blob in reader.iter_sparts()}
            links = [(source, link) for source, link in reader.iter_srels() if not link.is_external]
        except (BadZipFile, EOFError, zlib.error):
            raise UnreadableFile("The Word file is cut off or damaged. Copy or download it again.") from None
        except (OpcError, LookupError, ValueError, AttributeError, TypeError, RuntimeError, SyntaxError):
            raise UnreadableFile(f"This is not a whole Word document. {_SAVE_AGAIN}") from None
        main = next((link for _, link in links if link.reltype == RELATIONSHIP_TYPE.OFFICE_DOCUMENT), None)
        body = self._parse(main.target_partname).find(W + "body") if main else None
        if main is None or body is None:
            raise UnreadableFile(f"This is another kind of Office file, or Strict Open XML. {_SAVE_AGAIN}")
        self.body = body
        self._links = {link.rId: link for source, link in links if source == main.target_partname}

    def part_of_type(self, relationship: str) -> Element | None:
        return next(
            (self.part(key) for key, link in self._links.items() if link.reltype == relationship), None
        )

    def part(self, relationship_id: str) -> Element | None:
        link = self._links.get(relationship_id)
        return self._parse(link.target_partname) if link else None

    def _parse(self, name: str) -> Element:
        blob = self._parts[name]
        _check_markup_size(len(blob))
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(blob, parser)
        except etree.XMLSyntaxError as error:
            message = _TOO_DEEP if "depth" in error.msg else f"The Word file is damaged. {_SAVE_AGAIN}"
            raise UnreadableFile(message) from None
        if root.getroottree().docinfo.doctype:
            raise UnreadableFile(
                f"The file declares a DTD or XML entities, which are not read. {_SAVE_AGAIN}"
            )
        if root.xpath("boolean(" + "/*" * (MAX_NESTING + 1) + ")"):
            raise UnreadableFile(_TOO_DEEP)
        return root


def _check_kind(content: bytes) -> None:
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableFile(
                "The Word file is encrypted. Open it with its password, save a copy without one, and"
                " import that."
            )
        raise UnreadableFile(f"This is an old Word file (.doc) under a new name. {_SAVE_AGAIN}")
    if not content.startswith(b"PK"):
        raise UnreadableFile(f"This is not a .docx file, whatever its name says. {_SAVE_AGAIN}")


def _check_size(content: bytes) -> None:
    """Before anything is unpacked. zipfile never yields more than a member's stated size."""
    members = ZipFile(BytesIO(content)).infolist()
    _check_markup_size(
        sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    )
    if sum(member.file_size for member in members) > MAX_FILE_MB * MEGABYTE:
        raise UnreadableFile(
            f"The Word file unpacks to more than {MAX_FILE_MB:,} MB. Remove its pictures, or raise"
            " SPECR_MAX_FILE_MB."
        )


def _check_markup_size(size: int) -> None:
    if size > MAX_MARKUP_MB * MEGABYTE:
        raise UnreadableFile(
            f"The Word file unpacks to more than {MAX_MARKUP_MB:,} MB of XML. Split it, or raise"
            " SPECR_MAX_MARKUP_MB."
        )
