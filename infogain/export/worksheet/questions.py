"""The worksheet's first pages: the table, the rules, and each question with room to work."""

from collections.abc import Iterator, Sequence

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.phrases import bound_text
from infogain.explain.mathml import working_html
from infogain.explain.working import Line
from infogain.export.worksheet.markup import room, table, tag, together
from infogain.wording import MISSING, in_sentence, label_text, listed, number_text, quoted

TITLES = ("1. Entropy", "2. Information gain", "3. The tree", "4. Two rounds of boosting")
_ROOMY_CHARACTERS = 90  # A table with longer lines is set smaller, in columns of equal width.


def boosting_columns(rounds: int) -> list[str]:
    """The names of the columns that follow each row through the rounds."""
    each = (
        name for n in range(1, rounds + 1) for name in (f"Stump {n} says", f"Weight after stump\u00a0{n}")
    )
    return ["Weight at the start", *each, "The vote says"]


def class_labels(data: Dataset) -> list[str]:
    return [data.class_names[k] for k in data.y]


def _cells(column: Column) -> list[str]:
    if column.kind == "category":
        return [label_text(column.level(code)) for code in column.codes.tolist()]
    pairs = zip(column.codes.tolist(), column.cells.tolist(), strict=True)
    return [MISSING if code == column.size else bound_text(column.field, cell) for code, cell in pairs]


def _rows(data: Dataset, names: Sequence[str]) -> str:
    columns = [["", *names], *([column.name, *_cells(column)] for column in data.columns)]
    if data.weights is not None:
        columns.append([str(data.weighted_by), *map(number_text, data.weights)])
    columns.append([data.target, *class_labels(data)])
    is_long = sum(max(map(len, column)) + 2 for column in columns) > _ROOMY_CHARACTERS
    head, *rows = zip(*columns, strict=True)
    return table(head, rows, "long" if is_long else "")


def _rules(data: Dataset, may_tie: bool) -> str:
    """What a student must know to reach the same answers. Only the rules that this table calls on."""
    cut = [column for column in data.columns if column.kind != "category"]
    rules = ["Give entropies and gains in bits to three decimals, and weights to four."]
    if len(cut) < len(data.columns):
        rules.append("A split on labels has a branch for each label that its rows have.")
    if cut:
        named = listed([column.name for column in cut], len(cut), "or")
        rules.append(f"A split on {named} has two branches, at the best threshold.")
        rules.append("Such an attribute may be split again further down.")
    if any(column.has_blanks for column in data.columns if column.kind == "category"):
        rules.append(f"{MISSING} is a label like any other.")
    if any(column.has_blanks for column in cut):
        rules.append("Missing numbers join the side that gains more, or make a branch of their own.")
    if data.weights is not None:
        rules.append(f"Each row counts as much as its {data.weighted_by} says.")
    if may_tie:
        classes = ", ".join(quoted(name) for name in data.classes)
        threshold = "the lower threshold, " * bool(cut)
        rules.append(f"A tie goes to the first column, {threshold}or the first class in the order {classes}.")
    return tag("p", " ".join(rules))


def _update_rules(data: Dataset) -> str:
    odds = r"\ln\frac{1 - \varepsilon}{\varepsilon}"
    if len(data.classes) > 2:
        odds = rf"\left({odds} + \ln({len(data.classes)} - 1)\right)"
    lines = [
        Line("The stump’s say", rf"\alpha = \frac12 {odds}"),
        Line("A row that it misses", r"w \to w \times e^{\alpha} / Z"),
        Line("A row that it gets right", r"w \to w \times e^{-\alpha} / Z"),
    ]
    return working_html(lines)


def questions(data: Dataset, names: Sequence[str], may_tie: bool) -> Iterator[str]:
    """The questions as HTML. They are made from the rows alone, so they cannot give an answer away."""
    target = in_sentence(data.target, 200)
    entropy, gain, tree, boosting = (tag("h2", title) for title in TITLES)
    yield tag("p", "Name", "name") + _rows(data, names) + _rules(data, may_tie)

    yield together(entropy, tag("p", f"What is the entropy of {target}?"), room("", 26))

    asked = f"How much does each attribute gain about {target}? Which gains most?"
    first, *others = (room(name, 42) for name in data.attributes)
    yield together(gain, tag("p", asked), first) + "".join(others)

    asked = (
        "Grow the tree. Split each node on the attribute that gains most among its rows, until they have one "
        "class or no attribute tells them apart. A leaf says its commonest class."
    )
    yield together(tree, tag("p", asked), room("The gains at each node", 90)) + room("The tree", 80)

    start = "equal weights" if data.weights is None else f"weights in proportion to {data.weighted_by}"
    asked = (
        f"Start with {start} that sum to 1. In each round, take the stump (a tree of one split) that gains "
        "most on the weights. Each of its branches says its heaviest class. Its error ε is the weight of the "
        "rows that it misses. Then change the weights, where Z makes them sum to 1 again. Stop if a stump "
        "misses nothing, or does no better than chance."
    )
    rounds = [
        room(f"Round {number}: the stump, ε, α and Z", height) for number, height in ((1, 60), (2, 100))
    ]
    yield together(boosting, tag("p", asked), _update_rules(data), rounds[0]) + rounds[1]

    asked = (
        "Fill in the table. In the vote, each stump gives its α to its class. Which rows does the vote miss?"
    )
    columns = boosting_columns(2)
    blanks = (
        [name, label, *[""] * len(columns)] for name, label in zip(names, class_labels(data), strict=True)
    )
    yield together(tag("p", asked), table(["", data.target, *columns], blanks, "to-fill"))
