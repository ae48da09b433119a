"""Run gradient boosting on a Dataset: first single attributes, then the pairs that help."""

from dataclasses import replace
from functools import partial

from infogain.data.dataset import Dataset, require_dataset
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.monotone import applicable
from infogain.models.gradient.planning import Plan, carried_out, planned
from infogain.models.gradient.range_fitting import ranges_of
from infogain.models.gradient.settings import GradientSettings
from infogain.models.gradient.terms import Term
from infogain.options import takes_options
from infogain.progress import Progress, part_of_progress

NEGLIGIBLE_STRENGTH = 0.25  # Of the strongest term's. A stronger one may stand in for a copy that helped.


def gradient_boost_with(
    data: Dataset, settings: GradientSettings, progress: Progress | None = None
) -> AdditiveModel:
    """`gradient_boost`, from a record of settings and with a progress callback."""
    require_dataset(data)
    data = data.to_memory(keep_rare=True)
    plan = planned(data, settings, progress)
    has_trials = settings.rounds is None or settings.link == "auto"
    history = carried_out(data, plan, part_of_progress(progress, 2, 3) if has_trials else progress)
    (baseline, terms), is_amount = history.tables(), data.schema.is_numeric
    is_floored = bool(settings.non_negative and is_amount and plan.link != "log" and data.y.min() >= 0)
    used = sorted({index for term in terms for index in term.indices})
    return AdditiveModel(
        data.schema,
        baseline,
        _marked(terms, plan),
        data.totals,
        plan.reason,
        history,
        link=plan.link,
        is_floored=is_floored,
        monotone=applicable(data.schema, settings.monotone),
        ranges=partial(ranges_of, data, plan, used, is_floored) if is_amount else None,
    )


def _marked(terms: tuple[Term, ...], plan: Plan) -> tuple[Term, ...]:
    """The terms, with those marked that are weak and did not help on the rows left out."""
    if plan.helpful is None or not terms:
        return terms
    weak = NEGLIGIBLE_STRENGTH * terms[0].strength
    return tuple(replace(t, is_negligible=t.strength < weak and t.indices not in plan.helpful) for t in terms)


@takes_options(GradientSettings)
def gradient_boost(data: Dataset, settings: GradientSettings) -> AdditiveModel:
    """Fit gradient boosting on stumps, summed into a baseline and a table for each attribute or pair.

    Parameters
    ----------
    data : Dataset
        The training rows. Their target may be classes or a number.
    {options}

    Returns
    -------
    AdditiveModel
        The model. `effects` lists its tables, and `contributions` breaks each row's score down.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/german_credit.csv"), "class")
    >>> model = ig.gradient_boost(data, rounds=20)
    >>> model.importance().index[0]
    'checking_status'
    >>> held = ig.gradient_boost(data, rounds=20, monotone={"duration": -1})  # The chance of "good".
    >>> held.effects().query("attribute == 'duration'")["effect"].is_monotonic_decreasing
    True
    """
    return gradient_boost_with(data, settings)
