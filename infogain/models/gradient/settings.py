"""The options of gradient boosting."""

from dataclasses import dataclass
from typing import Literal

from infogain.models.gradient.monotone import Monotone, as_pairs
from infogain.models.gradient.validation import MAX_ROUNDS
from infogain.options import ModelSettings, option


@dataclass(frozen=True)
class GradientSettings(ModelSettings):
    """The arguments of `gradient_boost`."""

    saved_prefix = "gradient_"

    pairs: int = option(
        20,
        "The most tables for two attributes together. Each is kept only if it helps, and 0 allows none.",
        link="gradient_pairs",
        between=(0, 50),
        label="Most pairs",
        help="Tables for two attributes together. Each is kept only if it helps.",
    )
    learning_rate: float = option(
        0.2,
        "The share of each round's step that is taken: above 0, and at most 1.",
        above=0,
        most=1,
        link="gradient_rate",
        between=(0.01, 1),
        label="Learning rate",
        help="The share of each step that is taken.",
    )
    rounds: int | None = option(
        None,
        "The number of rounds to run, on single attributes alone. None finds the number by validation.",
        most=10 * MAX_ROUNDS,
        link="gradient_rounds",
        between=(1, MAX_ROUNDS),
        label="Rounds",
        help="Left empty, validation chooses. A fixed number uses no pairs.",
        unset="Stops by itself",
    )
    monotone: Monotone = option(
        (),
        "Numbers or scales whose effect only rises (1) or only falls (-1), by name. It speaks of the amount "
        "or of the later of two classes, and holds for every row, pairs included.",
        type_text="dict",
        link="monotone",
        saved_type=dict[str, Literal[-1, 1]],
        names_columns=True,
        label="Its effect",
        help="Holds for every row, whatever its other columns. Blanks and answers off a scale stay free.",
    )
    link: Literal["identity", "log", "auto"] = option(
        "identity",
        'How effects combine for an amount. With "log" they multiply, no prediction is below 0, and the '
        'predictions add up to the real total. "auto" takes "log" where validation prefers it.',
        needs_amounts=True,
        link="gradient_link",
        choices={"auto": "Whichever does better", "identity": "Add up", "log": "Multiply"},
        label="Effects",
        help="Effects that multiply read as percentages. They suit prices, sales and counts.",
    )
    non_negative: bool = option(
        False,
        "Whether a prediction below 0 is raised to 0, if no training row's amount is below 0.",
        needs_amounts=True,
        link="gradient_non_negative",
        label="Never predict below 0",
        help="Applies only if no training row’s amount is below 0.",
    )

    def __post_init__(self) -> None:
        as_pairs(self.monotone)  # Only to check it. A function's caller gives a dict, which stays as it is.
        super().__post_init__()
