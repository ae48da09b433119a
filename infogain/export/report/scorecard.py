"""The report's section on the points card."""

from infogain.analysis.study import Study
from infogain.explain import scorecard
from infogain.export.card_page import card_html
from infogain.export.report.markup import tag
from infogain.models.scorecard.model import Scorecard


def card(study: Study) -> list[str]:
    """The card with its table of chances, if it is the model in use."""
    if not isinstance(model := study.decision.model(), Scorecard):
        return []
    ends = scorecard.where_list_ends(model, study.decision.policy(), study.decision.listing())
    said = f"{scorecard.how_to_use(model)} {ends}"
    return [tag("p", said, "lead"), card_html(model) if model.columns else ""]
