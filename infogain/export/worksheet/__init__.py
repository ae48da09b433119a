"""A worksheet on a small table, as one HTML file to print: the questions, and then their solutions."""

import numpy as np

from infogain.analysis.study import Study
from infogain.export.worksheet import markup
from infogain.export.worksheet.exercise import Exercise, require_few_rows, require_small
from infogain.export.worksheet.questions import questions
from infogain.export.worksheet.solutions import solutions
from infogain.export.worksheet.variants import variant
from infogain.progress import Progress
from infogain.wording import shortened


def worksheet(
    study: Study, title: str, seed: int | None = None, progress: Progress | None = None, solved: bool = True
) -> str:
    """The worksheet as HTML. `title` names the table. With a `seed`, it is on a new table of the same shape.

    It uses all the rows and the textbook's rules, whatever the study's hold-out and models are set to.
    Unless it is `solved`, it holds only the questions.
    """
    require_few_rows(len(study.data))
    study = study.in_classes()
    require_small(study.data)
    data, title = study.data.to_memory(), shortened(title, 80)
    if seed is None:
        exercise, names = Exercise(data), study.problem.row_names(data, np.arange(len(data)))
    else:
        exercise, names = variant(data, seed, progress), [f"Row {n}" for n in range(1, len(data) + 1)]
        title += f", seed {seed}"
    asked = [markup.tag("h1", f"Worksheet: {title}"), *questions(exercise.data, names, may_tie=seed is None)]
    answers = [markup.tag("h1", f"Solutions: {title}"), *solutions(exercise, names)] if solved else []
    return markup.document(f"Worksheet: {title}", seed, asked, answers)
