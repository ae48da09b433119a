"""Small files made on the spot."""

import io
import zipfile

import openpyxl

import infogain as ig

HEADER = ["name", "city", "amount", "joined", "churn"]
ROWS = [
    ["Zoë Müller", "Köln", "1234.5", "2024-01-15", "yes"],
    ["José Peña", "São Paulo", "-87.25", "2024-02-03", "no"],
    ["Ann Lee", "Köln", "15000", "2023-12-30", "no"],
    ["Bob Smith", "Leeds", "", "2024-06-01", "yes"],
    ["Chloé Roy", "Leeds", "430.1", "2024-03-22", ""],
    ["Dan O'Neil", "Köln", "2999.99", "2024-04-09", "yes"],
]


def lines(separator=","):
    return [separator.join(row) for row in [HEADER, *ROWS]]


def read(content, **options):
    if isinstance(content, list):
        content = "\n".join(content) + "\n"
    return ig.read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def said(table):
    return " ".join(table.notes)


def workbook(sheets, top=1, left=1):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.cell(top + down, left + across, cell)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ods_cell(value, extra=""):
    kind = "string" if isinstance(value, str) else "float"
    typed = f'office:value-type="{kind}"' + ("" if kind == "string" else f' office:value="{value}"')
    return f"<table:table-cell {typed} {extra}><text:p>{value}</text:p></table:table-cell>"


def ods(sheets):
    """An OpenDocument workbook. A row is a list of values, or else its own XML."""

    def xml(row):
        return (
            row
            if isinstance(row, str)
            else f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>"
        )

    tables = (
        f'<table:table table:name="{n}">{"".join(map(xml, rows))}</table:table>' for n, rows in sheets.items()
    )
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet>{''.join(tables)}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {' '.join(spaces)}>{body}</office:document-content>",
        }
    )
