"""slides and worksheet, as a script would call them."""

import signal
import warnings

import pytest

from infogain.cli import commands
from tests.tables import ROOT

TENNIS = [str(ROOT / "data" / "play_tennis.csv"), "--target", "PlayTennis"]


@pytest.fixture
def run(tmp_path, capfd):
    """Gives the status, the messages and the file. `main` must leave the process as it found it."""

    def run(*arguments):
        out, before = tmp_path / "out.html", (signal.getsignal(signal.SIGTERM), warnings.showwarning)
        with pytest.raises(SystemExit) as stop:
            commands.main([*arguments, "-o", str(out)])
        assert (signal.getsignal(signal.SIGTERM), warnings.showwarning) == before
        return stop.value.code, capfd.readouterr().err, out.read_text("utf-8") if out.exists() else None

    return run


def test_one_deck_is_written_with_a_note_on_its_rows(run):
    status, said, file = run("slides", *TENNIS, "--deck", "tree")
    assert status == 0
    assert "The slides hold rows of your table" in said
    assert "Wrote 20 slides" in said
    assert "Outlook has the most gain in a two-way split: 0.226. Well guessed." in file


@pytest.mark.slow
def test_the_lesson_needs_no_file(run):
    status, said, file = run("slides", "--lesson")
    assert (status, "rows of your table" in said, "Huffman" in file) == (0, False, True)


def test_a_worksheet_takes_a_seed_and_the_reports_flags(run):
    status, said, file = run("worksheet", *TENNIS, "--seed", "7", "--leave-out", "Wind", "--title", "Week 3")
    assert (status, "“Wind” is no attribute" in said) == (0, True)
    assert ("Solutions: Week 3, seed 7" in file, "Wind" in file) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["slides", "--target", "y"], 2, "required: FILE"),
        (["slides", TENNIS[0], "--lesson"], 2, "takes no FILE"),
        (["slides", *TENNIS, "--deck", "trees"], 1, "There is no deck “trees”. Choose ranking, tree"),
        (["worksheet", *TENNIS, "--seed", "-1"], 1, "from 0 to 999,999"),
        (["worksheet", str(ROOT / "data"), "--target", "y"], 1, "one file of up to 2 MB"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, arguments, status, words):
    ended, said, file = run(*arguments)
    assert (ended, words in said, file) == (status, True, None)
