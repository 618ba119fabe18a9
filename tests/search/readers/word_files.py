"""Writes Word files from snippets of their XML, with the styles and numbering of a commercial master."""

from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATIONSHIPS}"'
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
ROOTS = {"header": "hdr", "footer": "ftr"}
MASTER_LEVELS = [
    ("PRT", "decimal", "PART %1 - "),
    ("SUT", "decimal", "SCHEDULE %2 - "),
    ("DST", "decimal", "PRODUCT DATA SHEET %3 - "),
    ("ART", "decimal", "%1.%4"),
    ("PR1", "upperLetter", "%5."),
    ("PR2", "decimal", "%6."),
    ("PR3", "lowerLetter", "%7."),
    ("PR4", "decimal", "%8)"),
    ("PR5", "lowerLetter", "%9)"),
]


def run(text, properties=""):
    content = escape(text)
    for character, element in (("\t", "<w:tab/>"), ("\n", "<w:br/>"), ("\f", '<w:br w:type="page"/>')):
        content = content.replace(character, f'</w:t>{element}<w:t xml:space="preserve">')
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{content}</w:t></w:r>'


def paragraph(content, style="", properties=""):
    """`content` is text, or the XML of runs."""
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return (
        f"<w:p><w:pPr>{named}{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"
    )


def table(*rows):
    def cell(content):
        return f"<w:tc>{content if content.startswith('<') else paragraph(content)}</w:tc>"

    grid = '<w:gridCol w:w="2800"/>' * len(rows[0])
    body = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def in_list(list_id, depth=None):
    named = "" if depth is None else f'<w:ilvl w:val="{depth}"/>'
    return f'<w:numPr>{named}<w:numId w:val="{list_id}"/></w:numPr>'


def style(name, properties="", based_on="", run_properties="", kind="paragraph"):
    base = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{base}'
        f"<w:pPr>{properties}</w:pPr><w:rPr>{run_properties}</w:rPr></w:style>"
    )


def level(depth, form, pattern, extra="", start=1):
    left = 720 + 576 * max(depth - 4, 0)
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>{extra}'
        f'<w:lvlText w:val="{pattern}"/><w:pPr><w:ind w:left="{left}" w:hanging="576"/></w:pPr></w:lvl>'
    )


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(list_id, definition_id, overrides=""):
    return f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{definition_id}"/>{overrides}</w:num>'


def field(code):
    return f'<w:fldSimple w:instr="{code}">{run("1")}</w:fldSimple>'


MASTER_STYLES = "".join(
    [
        *(
            style(name, in_list(1, depth) + '<w:spacing w:before="240"/>' * (depth < 5))
            for depth, (name, _, _) in enumerate(MASTER_LEVELS)
        ),
        style("PR21", '<w:spacing w:before="240"/>', based_on="PR2"),
        style("SCT"),
        style("EOS", '<w:spacing w:before="480"/>'),
        style("CMT", run_properties="<w:vanish/>"),
        style("IP", kind="character"),
        style("SI", kind="character", run_properties="<w:vanish/>"),
    ]
)
MASTER_NUMBERING = definition(
    1,
    *(
        level(depth, form, pattern, f'<w:pStyle w:val="{name}"/>' + '<w:suff w:val="nothing"/>' * (depth < 3))
        for depth, (name, form, pattern) in enumerate(MASTER_LEVELS)
    ),
) + instance(1, 1)


def page_setup(*running, extra=""):
    """`running` names parts such as "header" and "footer2"."""
    links = "".join(f'<w:{name[:6]}Reference w:type="default" r:id="{name}"/>' for name in running)
    margins = 'w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720"'
    return f'<w:sectPr>{links}<w:pgSz w:w="12240" w:h="15840"/><w:pgMar {margins}/>{extra}</w:sectPr>'


def word_file(*blocks, styles=MASTER_STYLES, numbering=MASTER_NUMBERING, prolog="", setup="", **parts):
    """`parts` are header, footer, footer2 or footnotes."""
    setup = setup or page_setup(*(name for name in parts if name in ROOTS))
    parts |= {"styles": styles, "numbering": numbering}
    parts = {name: content for name, content in parts.items() if content}
    kinds = {name: name.rstrip("0123456789") for name in parts}
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml"'
        f' ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in (kinds | {"document": "document.main"}).items()
    )
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>",
        "_rels/.rels": relationships([("main", "officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": relationships((name, kinds[name], f"{name}.xml") for name in parts),
        "word/document.xml": f"{prolog}<w:document {NAMESPACES}><w:body>{''.join(blocks)}{setup}</w:body>"
        "</w:document>",
    }
    for name, content in parts.items():
        root = ROOTS.get(kinds[name], name)
        members[f"word/{name}.xml"] = f"<w:{root} {NAMESPACES}>{content}</w:{root}>"
    return zipped(members)


def relationships(links):
    listed = "".join(
        f'<Relationship Id="{key}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for key, kind, target in links
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'


def zipped(members):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()
