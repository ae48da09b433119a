"""The worksheet's solutions are the known answers, and a seed's table has no ties by a plain recount."""

import html
import math
import re
from collections import Counter

import pytest

from infogain.errors import InputError
from infogain.export.worksheet import worksheet
from infogain.export.worksheet.variants import variant
from tests.slides.studies import sample_study, typed_study
from tests.sweeps import sweep

MIXED = ["age income town y"] + [
    f"{20 + 7 * n % 31} {'-' if n % 6 == 2 else 10 * (n % 5)} {'abc'[n % 3]} {'xyz'[n * n % 7 % 3]}"
    for n in range(18)
]
SHAPES = {
    "tennis": lambda: sample_study("tennis"),
    "mixed": lambda: typed_study(MIXED),
    "gladiator": lambda: sample_study("gladiator"),
    "parity": lambda: sample_study("parity"),
    "berkeley": lambda: sample_study("berkeley"),
}


def parts(study, seed=None):
    """The questions and the solutions as plain text."""
    sections = re.findall("<section.*?</section>", worksheet(study, "A table", seed))
    return [" ".join(html.unescape(re.sub("<.*?>", " ", part)).split()) for part in sections]


def test_tennis_has_its_known_answers_in_the_solutions_alone():
    questions, solutions = parts(sample_study("tennis"))
    answers = [
        *["The entropy is 0.940 bits", "Outlook gains most: 0.247 bits", "0.152", "0.048", "0.029"],
        "Where Outlook is Rain These are D4, D5, D6, D10 and D14",
        "Outlook? Overcast Yes 4 of 4 rows Rain Wind? Strong No 2 of 2 rows Weak Yes 3 of 3 rows Sunny "
        "Humidity? High No 3 of 3 rows Normal Yes 2 of 2 rows",
        *["It misses D6, D9, D11 and D14", "ε = 0.2857, α = 0.4581 and Z = 0.9035"],
        *["0.2074", "0.1385", "It misses D1, D2, D4, D5, D8 and D10", "ε = 0.3000, α = 0.4236"],
        *["D6 No 0.0714 Yes ✗ 0.1250 No 0.0893 Yes ✗", "The vote misses D6, D9, D11 and D14"],
    ]
    assert [answer for answer in answers if answer not in solutions] == []
    assert "D14 Rain Mild High Strong No" in questions
    assert not re.search(r"\d\.\d", questions)
    assert " tie " not in solutions


def test_the_pages_own_settings_do_not_change_it():
    study = sample_study("tennis")
    assert parts(study.changed("tree.max_leaves", 2).changed("boosting.criterion", "error")) == parts(study)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (
            ["a b y", "p p n", "p q y", "q p y", "q q n"],
            ["a and b tie at the root", "round 1 does no better"],
        ),
        (["x y", "1 a", "2 a", "3 b", "4 b"], ["this stump decides alone", "The vote misses no row"]),
        (["x y", "1 a", "2 b", "3 b", "4 a"], ["Two splits on x tie at the root"]),
        (
            ["x c y", "p k a", "p k b", "q k b"],
            ["c is the same in every row", "The classes tie where x is p"],
        ),
        (["x y", "p a", "p b", "p b"], ["x is the same in every row", "The tree has 1 leaf"]),
    ],
)
def test_ties_and_early_ends_are_explained(lines, said):
    _, solutions = parts(typed_study(lines, use=(("c", True),)))
    assert [words for words in said if words not in solutions] == []


def test_a_table_past_a_limit_is_refused():
    wide = typed_study(["a b c d e f g y", *(f"{'p ' * 7}n", f"{'q ' * 7}y") * 2])
    many = typed_study(["a y", *(f"{'pq'[n % 2]} c{n % 5}" for n in range(10))])
    for study, said in (sample_study("penguins"), "344 rows"), (wide, "7 attributes"), (many, "5 classes"):
        with pytest.raises(InputError, match=f"up to 30 rows, 6 attributes and 4 classes.*{said}"):
            worksheet(study, "A table")


def test_a_shape_that_always_ties_is_refused(monkeypatch):
    monkeypatch.setattr("infogain.export.worksheet.variants._TRIES", 20)
    with pytest.raises(InputError, match="None of 20 tables of this shape"):
        worksheet(typed_study(["x y", "p a", "q b"]), "A table", 1)


def test_a_seed_gives_its_own_table_each_time():
    study = sample_study("tennis")
    first, again, other = (parts(study, seed) for seed in (1, 1, 2))
    assert first == again
    assert first[0].partition("Name")[2] != other[0].partition("Name")[2]
    assert "A tie goes" not in first[0]


def lead(values):
    best, second = sorted([*values, -1], reverse=True)[:2]
    return best - second


class Recount:
    """A student's working, in plain Python. `leads` holds how clearly each choice was won."""

    def __init__(self, data):
        self.columns, self.y, self.leads = data.columns, data.y.tolist(), []
        self.w = data.start_weights().tolist()

    def shares(self, rows):
        sums = Counter()
        for row in rows:
            sums[self.y[row]] += self.w[row] / sum(self.w[r] for r in rows)
        return sums

    def gain(self, rows, groups):
        def mass(some):
            return -sum(self.w[r] for r in some) * sum(p * math.log2(p) for p in self.shares(some).values())

        return (mass(rows) - sum(map(mass, groups))) / sum(self.w[r] for r in rows)

    def splits(self, column, rows):
        codes = {row: int(column.codes[row]) for row in rows}
        if column.kind == "category":
            return [[[r for r in rows if codes[r] == code] for code in set(codes.values())]]
        blanks = frozenset(r for r in rows if codes[r] == column.size)
        lows = {
            frozenset(r for r in rows if codes[r] <= code) for code in set(codes.values()) - {column.size}
        }
        return [
            [low, set(rows) - low] for low in lows | {low | blanks for low in lows} if len(low) < len(rows)
        ]

    def grow(self, rows, levels):
        """Each row's class by the tree."""
        best = []
        for column in self.columns if levels and len(self.shares(rows)) > 1 else []:
            if found := [
                (self.gain(rows, split), split) for split in self.splits(column, rows) if len(split) > 1
            ]:
                self.leads.append(
                    5 * lead(gain for gain, _ in found)
                )  # Thresholds need a fifth of the margin.
                best.append(max(found, key=lambda each: each[0]))
        self.leads.append(lead([gain for gain, _ in best] or self.shares(rows).values()))
        if not best:
            return dict.fromkeys(rows, self.shares(rows).most_common(1)[0][0])
        groups = max(best, key=lambda each: each[0])[1]
        return {row: said for group in groups for row, said in self.grow(group, levels - 1).items()}

    def boost(self):
        rows, alphas = range(len(self.y)), []
        for _ in range(2):
            said = self.grow(rows, 1)
            error = sum(self.w[r] for r in rows if said[r] != self.y[r])
            alphas.append(math.log((1 - error) / error * (len(set(self.y)) - 1)) / 2)
            self.w = [self.w[r] * math.exp(alphas[-1] * (-1, 1)[said[r] != self.y[r]]) for r in rows]
            self.w = [w / sum(self.w) for w in self.w]
        self.leads.append(lead(alphas))
        return alphas


@pytest.mark.parametrize("case", sweep([(shape, seed) for seed in range(6) for shape in SHAPES], 2))
def test_a_seeds_table_has_the_same_shape_and_no_tie(case):
    data = SHAPES[case[0]]().data
    exercise = variant(data, case[1])
    assert [set(c.codes) for c in exercise.data.columns] == [set(c.codes) for c in data.columns]
    assert (len(exercise.data), set(exercise.data.y)) == (len(data), set(data.y))
    student = Recount(exercise.data)
    student.grow(range(len(data)), 99)
    assert student.boost() == pytest.approx([round_.alpha for round_ in exercise.ensemble.rounds])
    assert min(student.leads) > 0.005


def test_weights_count_and_an_amount_is_cut_into_bands():
    lines = ["x w y", "p 3 a", "p 1 b", "q 1 a", "q 3 b"]
    questions, solutions = parts(typed_study(lines, weights__column="w"))
    assert "weights in proportion to w" in questions
    assert "x gains most: 0.189 bits" in solutions  # 1 - H(1/4, 3/4)
    prices = ["x price", *(f"{'pq'[n // 14]} {100.5 + 3 * n}" for n in range(28))]
    assert "x gains most: 1.000 bits" in parts(typed_study(prices, target__taken_as="number"))[1]
