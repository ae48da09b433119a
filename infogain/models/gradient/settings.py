"""The options of gradient boosting."""

from dataclasses import dataclass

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
