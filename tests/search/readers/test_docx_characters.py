"""Where what Word shows differs from the text that it stores."""

import pytest

from tests.search.readers.test_docx import under_article
from tests.search.readers.word_files import paragraph, run

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def coded(code, result=None, *, nested="", form=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    opening = mark("begin", f"<w:ffData>{form}</w:ffData>") + f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return opening + nested + ("" if result is None else mark("separate") + run(result)) + mark("end")


def formula(kind, **operands):
    inside = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in operands.items())
    return f"<m:oMath {MATH}><m:{kind}>{inside}</m:{kind}></m:oMath>"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (run(" mW £ ³", '<w:rFonts w:ascii="Symbol"/>'), " µΩ ≤ ≥"),
        (symbol("Symbol", "F0BB") + symbol("Symbol", "F070") + symbol("Symbol", "F0E5"), "≈π∑"),
        (symbol("WP TypographicSymbols", "0032"), "½"),
        (symbol("WP MathA", "F045"), "°"),
        (symbol("WP IconicSymbolsA", "0035"), "\ufffd"),
        (symbol("Wingdings", "F0FE"), "☑"),
        (symbol("Arial", "00B0"), "°"),
        (coded(' SYMBOL 177 \\f "Symbol" \\s 10'), "±"),
        ('<w:fldSimple w:instr="SYMBOL 176"/>', "°"),
        (coded("MACROBUTTON NoMacro [Insert colour]"), "[Insert colour]"),
        (coded("EQ \\F(3,4)"), " 3/4"),
        (coded("IF ", " coat", nested=coded("DOCPROPERTY Kind", "unseen")), " coat"),
        (coded('XE "paint"'), ""),
        (coded("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), "☒"),
        (
            coded(
                "FORMDROPDOWN",
                form='<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/>'
                "</w:ddList>",
            ),
            "B",
        ),
        (formula("f", num="1", den="a+b"), " 1/(a+b)"),
        (formula("sSup", e="0", sup="6"), "0^6"),
    ],
)
def test_symbols_fields_and_formulas_read_as_shown(stored, shown):
    assert under_article(paragraph(run("Use 1") + stored, "PR1")) == [f"<A.> Use 1{shown}"]


def test_a_wholly_hidden_paragraph_takes_no_number():
    hidden = paragraph(run("Stain.", "<w:vanish/>"), "PR1", "<w:rPr><w:vanish/></w:rPr>")
    assert under_article(paragraph("Sand.", "PR1"), hidden, paragraph("Paint.", "PR1")) == [
        "<A.> Sand.",
        "NOTE Stain.",
        "<B.> Paint.",
    ]
