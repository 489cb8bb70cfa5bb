"""Small XLSX files, written by hand so that tests can also make broken ones."""

import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def sheet_xml(rows, after=""):
    def cell(address, value):
        if value == "#N/A":
            return f'<c r="{address}" t="e"><v>#N/A</v></c>'
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        kind = "b" if isinstance(value, bool) else "n"
        return f'<c r="{address}" t="{kind}"><v>{value + 0}</v></c>'

    body = "".join(
        f'<row r="{number}">'
        + "".join(cell(f"{chr(65 + i)}{number}", v) for i, v in enumerate(row) if v != "")
        + "</row>"
        for number, row in enumerate(rows, 1)
    )
    return f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData>{after}</worksheet>'


def write_workbook(path, sheets, hidden=(), parts=None, settings=""):
    """`sheets` maps a name to its rows, or to its XML."""
    listing = links = ""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for n, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            listing += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
            links += (
                f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet"'
                f' Target="worksheets/sheet{n}.xml"/>'
            )
            xml = rows if isinstance(rows, str) else sheet_xml(rows)
            book.writestr(f"xl/worksheets/sheet{n}.xml", xml)
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{listing}</sheets>'
            f"{settings}</workbook>",
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>',
        )
        book.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{PACKAGE}"><Relationship Id="r1"'
            f' Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        )
        for name, xml in (parts or {}).items():
            book.writestr(name, xml)
    return path
