"""An edit keeps each cell under its own name, and in its file's notation."""

import pytest

from infogain import InputError
from infogain.analysis.cache import Cache
from infogain.analysis.editing import editable, with_names
from infogain.analysis.loading import load
from infogain.analysis.record import Analysis, Reading, Target
from infogain.analysis.sources import Source

CELLS = [["a", "b", "y"], ["1", "2", "3"]]


@pytest.mark.parametrize(
    ("line", "row", "target"),
    [
        ("a, B, y", ["1", "2", "3"], "B"),
        ("y, a, b", ["3", "1", "2"], "b"),
        ("a, new, b, y", ["1", "", "2", "3"], "b"),
        ("new, a, B, y", ["", "1", "2", "3"], "B"),
        ('"a, really", b, y', ["1", "2", "3"], "b"),
        ("a, y", ["1", "3"], "y"),
    ],
)
def test_cells_and_choices_follow_their_column(line, row, target):
    rows, analysis = with_names(CELLS, Analysis(target=Target("b")), line)
    assert (rows[1], analysis.target.column) == (row, target)


@pytest.mark.parametrize(
    ("line", "cause"), [("a, new, B, y", "unclear whether “b”"), ("a, a, y", "twice"), ("a", "from 2 to")]
)
def test_names_that_could_misplace_data_are_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        with_names(CELLS, Analysis(), line)


@pytest.mark.parametrize(
    ("content", "first_row"),
    [
        (b"size;day;y\n1.200;03/09/2024;a\n6,5;04/09/2024;b\n", ["1.200", "03/09/2024", "a"]),
        (b'pay,y\n"$1,200.00",a\n$5.50,b\n', ["$1,200.00", "a"]),
    ],
)
def test_cells_are_edited_as_the_file_wrote_them_and_read_back_the_same(content, first_row):
    loaded = load(Source("f.csv", content), Reading(), cache := Cache())
    rows, reading = editable(loaded, cache)
    assert rows[1] == first_row
    assert Source("", rows).read(reading).frame.equals(loaded.table.frame)


def test_cells_whose_notations_clash_are_edited_in_plain_form():
    content = b"eu,us,y\n25/01/2024,01/25/2024,a\n02/03/2024,03/02/2024,b\n"
    loaded = load(Source("f.csv", content), Reading(), cache := Cache())
    rows, reading = editable(loaded, cache)
    assert Source("", rows).read(reading).frame.equals(loaded.table.frame)
