"""The formulas behind a model's scores, with the numbers filled in."""

import numpy as np

from infogain.analysis.listing import Listing
from infogain.evaluation.comparison import Gap
from infogain.evaluation.scores import Scores
from infogain.evaluation.sums import Sums
from infogain.explain.decision import has_shares
from infogain.explain.working import Line, bold, equals, fixed, series


def _over(part: float | np.ndarray, whole: float | np.ndarray) -> str:
    return rf"\frac{{{fixed(float(part))}}}{{{fixed(float(whole))}}}"


def _gives(result: float | np.ndarray, *terms: float | np.ndarray) -> str:
    return f"{equals(map(float, (result, *terms)))} {fixed(float(result))}"


def _quotient(label: str, part: float | np.ndarray, whole: float | np.ndarray) -> Line:
    return Line(label, f"{_over(part, whole)} {_gives(part / whole, part, whole)}")


def _signed(value: float) -> str:
    return f"({fixed(value)})" if value < 0 else fixed(value)


def score_working(scores: Scores) -> list[Line]:
    return _amount_working(scores) if scores.is_numeric else _class_working(scores)


def _amount_working(scores: Scores) -> list[Line]:
    sums = scores.of_amounts
    lines = [
        _quotient("Mean error: the misses’ sizes, over the rows", sums.absolute, scores.weight),
        _quotient("The same for always saying the mean", sums.baseline_absolute, scores.weight),
    ]
    if sums.spread:
        r2 = f"1 - {_over(sums.squared, sums.spread)} {_gives(scores.r2, sums.squared, sums.spread)}"
        lines.append(Line("R²: squared misses against squared distances from the mean", r2))
    return lines


def _class_working(scores: Scores) -> list[Line]:
    hits, rows, sums = scores.confusion.diagonal(), scores.confusion.sum(axis=1), scores.of_classes
    recalls = (_over(hit, total) for hit, total in zip(hits, rows, strict=True) if total)
    mean = rf"\frac1{{{np.count_nonzero(rows)}}}\left({series(recalls)}\right)"
    lines = [
        _quotient("Accuracy", hits.sum(), scores.weight),
        _quotient("Majority baseline", rows[sums.majority], scores.weight),
        Line(
            "Balanced accuracy: the mean recall", f"{mean} {_gives(scores.balanced_accuracy, *hits, *rows)}"
        ),
        _quotient("Log loss: the mean of −ln p for a row’s own class", sums.loss, scores.weight),
    ]
    aucs, whole = sums.aucs[~np.isnan(sums.aucs)], scores.ranked.whole
    if len(sums.aucs) > 2 and aucs.size:
        mean = (
            rf"\frac1{{{len(aucs)}}}\left({series(map(fixed, aucs))}\right) {_gives(scores.mean_auc, *aucs)}"
        )
        lines.append(Line("AUC: the mean of each class’s against the rest", mean))
    elif not np.isnan(auc := scores.ranked.auc):
        events, others = float(whole.total), float(whole.weight - whole.total)
        pairs = rf"\frac{{{fixed(auc * events * others, 2)}}}{{{fixed(events)} \times {fixed(others)}}}"
        lines.append(
            Line(
                "AUC: pairs in the right order, ties counting half", f"{pairs} {_gives(auc, events, others)}"
            )
        )
    return lines


def _interval_line(listing: Listing) -> Line:
    ranked, share = listing.curve, np.array([listing.share])
    low, high = (fixed(float(end[0]), 3) for end in ranked.captured_interval(share))
    error = fixed(round(float(ranked.captured_error(share)[0]), 9))
    plain = rf"{fixed(listing.captured)} \pm 1.96 \times {error}"
    label = "Its 95% interval, from its standard error" + (
        ", kept within what is possible" if ranked.sums.is_rate else ""
    )
    return Line(label, rf"{plain} \approx {low} \text{{ to }} {high}")


def list_working(listing: Listing) -> list[Line]:
    top, whole, noun = listing.top, listing.whole, "Mean" if listing.judged.is_numeric else "Rate"
    lines = [_quotient("Share on the list", top.weight, whole.weight)]
    if has_shares(listing.judged):
        held = "total" if listing.judged.is_numeric else "events"
        lines.append(_quotient(f"The list’s share of the {held}", top.total, whole.total))
        if listing.is_fair and 0 < listing.share < 1:
            lines.append(_interval_line(listing))
    if top.rows:
        lines.append(_quotient(f"{noun} on the list", top.total, top.weight))
    lines.append(_quotient(f"{noun} of them all", whole.total, whole.weight))
    if top.rows and has_shares(listing.judged):
        times = float(top.mean / whole.mean)
        sign = equals([times, float(top.mean), float(whole.mean)])
        lift = f"{_over(top.mean, whole.mean)} {sign} {bold(times)}"
        lines.append(Line("Lift: times the average", lift))
    return lines


def segment_working(training: Sums, overall: Sums, held: Sums | None) -> list[Line]:
    """The formulas for one segment's rate or mean and its interval. `overall` are all the training rows."""
    noun, lines = "rate" if training.is_rate else "mean", []
    if training.rows:
        lines.append(_quotient(f"Training {noun}", training.total, training.weight))
        if overall.mean > 0:
            lines.append(
                _quotient(f"Lift: over the {noun} of all training rows", training.mean, overall.mean)
            )
    if held is None or not held.rows:
        return lines
    lines.append(_quotient(f"Held-out {noun}", held.total, held.weight))
    mean, rows, (low, high) = fixed(float(held.mean)), fixed(float(held.effective_rows), 1), held.interval()
    if np.isnan(low):
        return lines
    ends = rf"{fixed(float(low))} \text{{ to }} {fixed(float(high))}"
    if held.is_rate:
        root = rf"\sqrt{{{mean}\,(1 - {mean})/{rows} + 0.9604/{rows}^2}}"
        wilson = rf"\frac{{{mean} + 1.9207/{rows} \pm 1.96{root}}}{{1 + 3.8415/{rows}}}"
        return [*lines, Line("Wilson’s 95% interval", rf"{wilson} \approx {ends}")]
    student = rf"{mean} \pm {fixed(float(high - held.mean))} \approx {ends}"
    return [*lines, Line("Student’s 95% interval", student)]


def gap_line(label: str, gap: Gap) -> Line:
    mean = (
        rf"\frac1{{{len(gap.by_fold)}}}\left({series(_signed(round(part, 4)) for part in gap.by_fold)}\right)"
    )
    sign = ">" if gap.is_clear else r"\le"
    gives = f"{equals([gap.mean, *gap.by_fold.tolist()], 4)} {bold(round(gap.mean, 4))}"
    return Line(label, f"{mean} {gives} {sign} {fixed(gap.margin, 4)}")
