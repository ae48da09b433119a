"""The arithmetic of a candidate split: its gain, and what caution takes off it."""

from infogain.data.phrases import Phrases
from infogain.explain.findings import SCORE_NAMES
from infogain.explain.working import DIGITS, Line, bold, fixed, split_working
from infogain.splits import Candidate
from infogain.wording import counted


def score_title(candidate: Candidate, is_weighted: bool) -> str:
    name = SCORE_NAMES[candidate.criterion]
    return f"Weighted {name}" if is_weighted else name[0].upper() + name[1:]


def allowance_working(candidate: Candidate, digits: int = DIGITS) -> list[Line]:
    if not (luck := candidate.luck):
        return []
    tries = counted(luck.tries, "cut" if candidate.split.is_cut else "value")
    statistic, allowed = fixed(luck.statistic, 2), fixed(luck.allowed, 2)
    lines = [
        Line("Evidence in the rows", rf"\chi^2 = {statistic}"),
        Line(f"Allowed for luck among {tries}", rf"\chi^2 = {allowed}"),
    ]
    kept = rf"\left(1 - \frac{{{allowed}}}{{{statistic}}}\right)^2"
    before = fixed(candidate.score + candidate.allowance, digits)
    after = rf"{before} \times {kept} \approx {bold(candidate.score, digits)}"
    if luck.share >= 1:
        after = rf"{statistic} \le {allowed} \Rightarrow \mathbf{{0}}"
    return [*lines, Line("After allowing for luck", after)]


def candidate_working(candidate: Candidate, phrases: Phrases, digits: int = DIGITS) -> list[Line]:
    labels = [phrases.label(condition, 4) for condition in candidate.split.conditions]
    gain = split_working(candidate.weights, labels, candidate.criterion, digits)
    return [*gain, *allowance_working(candidate, digits)]
