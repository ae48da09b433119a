"""The tables that come with the dashboard, and where the dashboard's files are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from infogain.analysis.links import read_link
from infogain.analysis.record import Analysis, ByColumn

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the dashboard inside the package. A checkout has it alongside.
APP_FOLDER = _PACKAGE / "app" if (_PACKAGE / "app" / "pages").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Sample:
    """A table that comes with the dashboard. `objections` say why a column should not be used.

    `analysis` is what a link that names only the sample means, so it never changes. `outcomes` put a
    target’s class into words. They stay out of `analysis`, where they would outlast a change of class.
    """

    title: str
    file: str
    story: str
    credit: str
    analysis: Analysis
    objections: ByColumn[str] = ()
    outcomes: Mapping[tuple[str, str], str] = field(default_factory=dict)


def _analysis(**link: str) -> Analysis:
    return read_link(link, Analysis())


_TEXTBOOK = {"branches": "multiway", "leaves": "", "boost_branches": "multiway", "rounds": "5"}
# Screening would take nothing from these samples’ own targets, and would change released links to others.
_AS_UPLOADS = {
    "cautious": "1",
    "target_as": "auto",
    "booster": "auto",
    "cross_validate": "1",
    "ranking_view": "adds",
    "gradient_link": "auto",
    "gradient_non_negative": "1",
}
FOR_TYPING = _analysis(**_TEXTBOOK)

SAMPLES = {
    "tennis": Sample(
        "Play tennis",
        "play_tennis.csv",
        "Fourteen days of weather, and whether tennis was played: the textbook table.",
        "Quinlan (1986), as tabulated by Mitchell (1997)",
        _analysis(target="PlayTennis", **_TEXTBOOK),
    ),
    "gladiator": Sample(
        "Gladiator",
        "gladiator.csv",
        "Eight students: does their major tell you who likes the film Gladiator?",
        "Andrew Moore",
        _analysis(target="LikesGladiator", **_TEXTBOOK),
    ),
    "parity": Sample(
        "Parity",
        "parity.csv",
        "Is an odd number of three switches on? No switch tells anything alone, yet together they tell all.",
        "this project",
        _analysis(target="Parity", **_TEXTBOOK),
    ),
    "points": Sample(
        "Ten points",
        "ten_points.csv",
        "Ten made-up points on a plane. No single cut parts the two signs, but a vote of three does.",
        "this project",
        _analysis(target="Sign", rounds="3"),
    ),
    "circle": Sample(
        "Circle",
        "circle.csv",
        "Five hundred made-up points, inside or outside a circle: can straight cuts follow a curve?",
        "this project",
        _analysis(target="Side"),
    ),
    "penguins": Sample(
        "Penguins",
        "penguins.csv",
        "Three species of penguin, told apart by their measurements, a few of which are missing.",
        "Gorman and Palmer Station LTER, CC0",
        _analysis(target="species", leaves="5", rounds="30"),
    ),
    "credit": Sample(
        "German credit",
        "german_credit.csv",
        "A thousand loan applicants, rated good or bad risks: noisy enough for a big tree to overfit.",
        "Hofmann, UCI Machine Learning Repository, CC BY 4.0",
        _analysis(target="class", leaves="8", leaf_rows="20"),
    ),
    "adult": Sample(
        "Adult income",
        "adult.csv.gz",
        "32,561 people from a 1994 US census survey: who earns more than 50,000 dollars a year?",
        "Becker and Kohavi, UCI Machine Learning Repository, CC BY 4.0",
        _analysis(target="income", use='{"fnlwgt": false, "education-num": false}'),
    ),
    "bank": Sample(
        "Bank marketing",
        "bank.csv",
        "A bank’s sales calls: who buys a deposit? Duration is known only after a call, so it is left out.",
        "Moro, Rita and Cortez, UCI Machine Learning Repository, CC BY 4.0",
        _analysis(target="y", row_words="customers", **_AS_UPLOADS),
        (("duration", "It is known only after the call, too late to choose whom to call."),),
        {("y", "yes"): "bought a deposit", ("y", "no"): "bought no deposit"},
    ),
    "diamonds": Sample(
        "Diamonds",
        "diamonds.csv.gz",
        "Ten thousand diamonds: what sets the price? The target is a number.",
        "Wickham’s ggplot2, MIT licence",
        _analysis(target="price", **_AS_UPLOADS),
    ),
    "renewals": Sample(
        "Renewals (made up)",
        "renewals.csv.gz",
        "24,000 made-up contracts that came up for renewal: why did churn rise last quarter? See Change.",
        "this project, made up by scripts/make_renewals.py",
        _analysis(
            target="churn", row_words="customers", compare_by="renewal date", period="quarter", **_AS_UPLOADS
        ),
        outcomes={("churn", "Yes"): "left", ("churn", "No"): "stayed"},
    ),
    "survey": Sample(
        "Customer survey (made up)",
        "survey.csv.gz",
        "1,200 made-up answers, with scales, ticks and comments: what makes customers dissatisfied?",
        "this project",
        _analysis(target="Overall, how satisfied are you?", ask="1", recognise="1", **_AS_UPLOADS),
    ),
    "berkeley": Sample(
        "Berkeley admissions",
        "berkeley.csv",
        "4,526 applicants to six departments in 1973: were men favoured? Each line counts many applicants.",
        "Bickel, Hammel and O’Connell (1975)",
        _analysis(
            target="Admit",
            event="Admitted",
            ask="1",
            weight="Freq",
            counts_rows="1",
            row_words="applicants",
            **_AS_UPLOADS,
        ),
        outcomes={("Admit", "Admitted"): "were admitted", ("Admit", "Rejected"): "were rejected"},
    ),
    "coupons": Sample(
        "Coupon trial (made up)",
        "coupons.csv.gz",
        "Made up: half of 12,000 customers got a coupon at random. Whom did it win back, and whom put off?",
        "this project",
        _analysis(target="ordered", row_words="customers", compare_by="coupon", at_random="1", **_AS_UPLOADS),
        outcomes={("ordered", "Yes"): "ordered", ("ordered", "No"): "did not order"},
    ),
}
