"""The card's workbook, run in a spreadsheet engine; and its printed page."""

import io

import ironcalc
import numpy as np
import openpyxl
import pandas as pd
import pytest

import infogain as ig
from infogain.explain.rounding import percent
from infogain.explain.scorecard import chance_grid
from infogain.export.card_page import card_page
from infogain.export.card_workbook import card_workbook

LABELS = ["=1+1", "007", "7", "a*", "ab", "Ab", '<b>"x"', "TRUE"]
NAME = '=HYPERLINK("x")'


@pytest.fixture(scope="module")
def frame():
    random, rows = np.random.default_rng(0), 3000
    label, days = random.integers(0, len(LABELS), rows), random.integers(0, 30, rows)
    amount = np.where(random.random(rows) < 0.1, np.nan, random.integers(-50, 50, rows) / 10)
    logit = (label % 4) - 1.5 + np.nan_to_num(amount, nan=-9) / 4 + (days > 12) - 0.5
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, unit="D")
    columns = {NAME: np.array(LABELS)[label], "amount": amount, "when": when}
    return pd.DataFrame(columns).assign(y=random.random(rows) < 1 / (1 + np.exp(-logit)))


@pytest.fixture(scope="module")
def card(frame):
    return ig.scorecard(ig.Dataset.from_frame(frame, "y"))


@pytest.fixture
def book(card, tmp_path):
    (path := tmp_path / "card.xlsx").write_bytes(card_workbook(card))
    return ironcalc.load_from_xlsx(str(path))


def typed(book, card, row):
    """The total and the chance that the Score sheet gives for a row."""
    for line, column in enumerate(card.columns, 5):
        value = row[column.field.name]
        if pd.isna(value):
            book.clear_cell_contents(0, line, 2)
        elif isinstance(value, str):
            book.update_cell_with_text(0, line, 2, value)
        else:
            is_date = isinstance(value, pd.Timestamp)
            book.update_cell_with_number(
                0, line, 2, (value - pd.Timestamp("1899-12-30")).days if is_date else value
            )
    book.evaluate()
    return [book.get_cell_value(0, line + below, 4) for below in (1, 2)]


def test_the_formulas_give_the_models_total_and_chance(card, frame, book):
    assert len(card.columns) == 3
    edges = [
        g.high for c in card.columns for g in c.groups if c.field.name == "amount" and np.isfinite(g.high)
    ]
    rows = pd.concat(
        [
            frame.head(80),
            frame.head(4).assign(**{NAME: ["aB", "a?", "new", None]}),
            frame.head(len(edges)).assign(amount=edges),
            frame.head(1).assign(when=pd.NaT),
        ]
    )
    totals, chances = zip(*(typed(book, card, row) for _, row in rows.iterrows()), strict=True)
    assert list(totals) == card.predict_points(rows).sum(axis=1).tolist()
    assert chances == pytest.approx(card.predict_proba(rows)[True].tolist(), abs=1e-12)


def test_text_for_a_number_gives_no_total_and_a_new_label_gets_a_remark(card, frame, book):
    assert typed(book, card, {**frame.iloc[0], "amount": "a lot", NAME: "new"}) == ["#N/A", "#N/A"]
    remarks = {book.get_cell_value(0, line, 5) for line in (5, 6, 7)}
    assert remarks == {"", "Type a number", "Not a label that the card knows"}


def test_users_text_is_never_part_of_a_formula_or_of_the_pages_markup(card):
    cells = [c for sheet in openpyxl.load_workbook(io.BytesIO(card_workbook(card))) for r in sheet for c in r]
    formulas = " ".join(cell.value for cell in cells if cell.data_type == "f")
    assert {NAME, *LABELS} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert not [text for text in (NAME, "1+1", "007", "<b>") if text in formulas]
    assert "&lt;b&gt;&quot;x&quot;" in card_page(card)
    assert '<b>"x"' not in card_page(card)


@pytest.mark.parametrize("times", [1, 6])
def test_the_printed_chances_cover_every_total(card, times):
    columns = tuple(type(c)(c.index, c.groups, c.points * times, c.rows) for c in card.columns)
    wide = type(card)(card.schema, columns, 1, card.even_total * times, card.totals)
    grid = chance_grid(wide)
    tens = grid["Points"].str.split().str[0].astype(int).to_numpy()
    assert len(grid) <= 26
    for total, chance in wide.chances().itertuples(index=False):
        line = max(tens.searchsorted(total, "right") - 1, 0)
        cell = grid.iloc[line, 1 + total % 10]
        assert cell == percent(np.clip(chance, 1e-9, 1 - 1e-9))


def test_a_percent_column_is_typed_and_shown_in_percent():
    lines = "".join(f"{n % 50}.0%,{n % 50 > 24}\n" for n in range(200))
    table = ig.read_table(io.BytesIO(f"debt,y\n{lines}".encode()))
    sheets = openpyxl.load_workbook(
        io.BytesIO(card_workbook(ig.scorecard(ig.Dataset.from_table(table, "y"))))
    )
    assert sheets["Score"]["B5"].number_format.endswith("%")
    assert sheets["Card"]["D2"].number_format.endswith("%")
    assert 0 < sheets["Card"]["D2"].value < 0.5
