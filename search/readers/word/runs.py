"""The wording of one Word paragraph, with its tracked changes accepted."""

from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from search.readers.word.markup import W, child, switch, value
from search.readers.word.styles import Format, Styles

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_FORMULA_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
# A fallback repeats the choice before it.
LEFT_OUT = {W + "del", W + "moveFrom", W + "pPr", W + "rPr", W + "sdtPr", W + "sdtEndPr", _FALLBACK}
_CHARACTERS = {W + "tab": "\t", W + "ptab": "\t", W + "cr": "\n", W + "br": "\n", W + "noBreakHyphen": "-"}
_NOTE_REFERENCES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
# MasterSpec's inch-pound and metric wording. A firm hides one or the other; both must be found.
_UNIT_SYSTEMS = ("IP", "SI")
# Word stores a character of the Symbol font as U+F000 plus its code.
_SYMBOLS = str.maketrans(
    "\uf020\uf02d\uf044\uf057\uf061\uf062\uf066\uf06d\uf0a3\uf0b0\uf0b1\uf0b3\uf0b4\uf0b7\uf0d2\uf0d4\uf0e2\uf0e4",
    " -ΔΩαβφµ≤°±≥×•®™®™",
)
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")


@dataclass(slots=True)
class Wording:
    # A line break is "\n" and a page break "\f".
    shown: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    text_boxes: list[Element] = field(default_factory=list)
    # ("footnote", its id)
    references: list[tuple[str, str]] = field(default_factory=list)
    last_style: str = ""


def gather(element: Element, wording: Wording, styles: Styles, paragraph: Format) -> None:
    """Hyperlinks, content controls, insertions and whatever else wraps runs are transparent."""
    for inner in element:
        if inner.tag == W + "r":
            _add_run(inner, wording, styles, paragraph)
        elif inner.tag == _FORMULA_TEXT:
            (wording.hidden if paragraph.hidden else wording.shown).append(inner.text or "")
        elif inner.tag not in LEFT_OUT:
            gather(inner, wording, styles, paragraph)


def _add_run(run: Element, wording: Wording, styles: Styles, paragraph: Format) -> None:
    text = _run_text(run, wording).translate(_SYMBOLS)
    if not text:
        return
    properties, style_name = child(run, "rPr"), ""
    hidden, in_capitals = bool(paragraph.hidden), bool(paragraph.in_capitals)
    if properties is not None:
        style = styles.named(value(properties, "rStyle") or "")
        style_name = style.name
        if style_name not in _UNIT_SYSTEMS:
            hidden = _first_stated(switch(properties, "vanish"), style.hidden, hidden)
        in_capitals = _first_stated(switch(properties, "caps"), style.in_capitals, in_capitals)
        # Addenda strike out what no longer applies.
        hidden = hidden or bool(switch(properties, "strike") or switch(properties, "dstrike"))
    if in_capitals:
        # As Word shows them, which leaves the micro sign alone.
        text = "µ".join(piece.upper() for piece in text.split("µ"))
    pieces = wording.hidden if hidden or paragraph.is_note else wording.shown
    before = pieces[-1][-1:] if pieces else ""
    if before.isdigit() and value(properties, "vertAlign") == "superscript":
        text = text.translate(_SUPERSCRIPTS)
    if {style_name, wording.last_style} == set(_UNIT_SYSTEMS) and before.strip() and not text[0].isspace():
        text = " " + text
    pieces.append(text)
    if pieces is wording.shown and wording.hidden and wording.hidden[-1] != " ":
        wording.hidden.append(" ")
    wording.last_style = style_name


def _first_stated(*settings: bool | None) -> bool:
    return next(setting for setting in settings if setting is not None)


def _run_text(run: Element, wording: Wording) -> str:
    text = ""
    for inner in run:
        tag = inner.tag
        if tag == W + "t":
            text += (inner.text or "").replace("\n", " ")
        elif tag in _CHARACTERS:
            text += "\f" if inner.get(W + "type") == "page" else _CHARACTERS[tag]
        elif tag == W + "sym":
            text += _symbol(inner.get(W + "char", ""))
        elif tag in _NOTE_REFERENCES:
            wording.references.append((_NOTE_REFERENCES[tag], inner.get(W + "id", "")))
        elif tag not in LEFT_OUT:
            _find_text_boxes(inner, wording)
    return text


def _symbol(code: str) -> str:
    try:
        return chr(int(code, 16))
    except (ValueError, OverflowError):
        return ""


def _find_text_boxes(drawing: Element, wording: Wording) -> None:
    for inner in drawing:
        if inner.tag == W + "txbxContent":
            wording.text_boxes.append(inner)
        elif inner.tag not in LEFT_OUT:
            _find_text_boxes(inner, wording)
