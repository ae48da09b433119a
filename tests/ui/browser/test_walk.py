"""A seeded random walk in which every headline is held against the library's answer to the choices made.

A browser resends the values of a closed popover, which AppTest does not, so only this shows such a leak.
"""

import random
from dataclasses import dataclass, field

import pandas as pd
import pytest
from playwright.sync_api import expect

import infogain as ig
from scripts.browsing import choose, go_to, headline, press, settle, upload
from tests.tables import sample_frame

pytestmark = pytest.mark.xdist_group("browser")
PRESETS = {
    "ID3": ("entropy", "multiway"),
    "C4.5-style": ("gain_ratio", "multiway"),
    "CART": ("gini", "binary"),
}
UPLOAD = "File: few.csv"
SEED = 3  # Its two laps reach every table, and change a setting on both pages.


@dataclass
class Table:
    """A table, and what has been chosen for it as far as the walker knows."""

    frame: pd.DataFrame
    target: str
    tree: dict = field(default_factory=dict)
    boosting: dict = field(default_factory=dict)

    def answer(self, page):
        """How the headline names the model, and the accuracy that the page gives."""
        data = ig.Dataset.from_frame(self.frame, target=self.target)
        train, test = ig.hold_out(data) if len(self.frame) >= 50 else (data, data)
        if page == "Tree":
            model = ig.grow_tree(train, **self.tree)
            named = f"a tree of {model.n_leaves} lea"
        else:
            model = ig.boost(train, **self.boosting)
            named = f"After {len(model.rounds)} round"
        return named, f"{ig.evaluate(model, test).accuracy:.1%}"


def tables():
    credit, binary = sample_frame("german_credit.csv"), {"branches": "binary"}
    few = credit.loc[:39, ["checking_status", "duration", "housing", "class"]]
    tennis = sample_frame("play_tennis.csv").drop(columns="Day")
    return {
        "Play tennis": Table(tennis, "PlayTennis", {}, {"rounds": 5}),
        "German credit": Table(
            credit, "class", {**binary, "max_leaves": 8, "min_leaf_rows": 20}, {**binary, "rounds": 100}
        ),
        UPLOAD: Table(few, "class", {**binary, "max_leaves": 12}),
    }


class Walker:
    def __init__(self, page, seed):
        self.page, self.dice, self.tables = page, random.Random(seed), tables()
        self.title, self.on, self.has_uploaded, self.moves = "German credit", "Tree", False, []

    @property
    def table(self):
        return self.tables[self.title]

    def peek(self):
        has_file = self.title == UPLOAD and self.dice.random() < 0.5
        press(self.page, "How to read it" if has_file else "Settings")
        self.page.keyboard.press("Escape")

    def change_a_setting(self):
        if self.on == "Tree":
            label, choices, name, value = (
                "Most leaves",
                self.table.tree,
                "max_leaves",
                self.dice.randint(3, 7),
            )
        else:
            label, choices, name, value = (
                "Learner depth",
                self.table.boosting,
                "depth",
                self.dice.randint(1, 2),
            )
        press(self.page, "Settings")
        self.page.get_by_role("spinbutton", name=label).fill(str(value))
        self.page.keyboard.press("Enter")
        settle(self.page)
        self.page.keyboard.press("Escape")
        choices[name] = value

    def pick_a_preset(self):
        now = self.table.tree.get("criterion", "entropy"), self.table.tree.get("branches", "multiway")
        name = self.dice.choice([name for name in PRESETS if PRESETS[name] != now])
        self.page.get_by_text(name, exact=True).click()
        self.table.tree["criterion"], self.table.tree["branches"] = PRESETS[name]

    def switch_table(self):
        # An upload is boosted by gradient, so the walk takes it only to the tree.
        others = [
            title for title in self.tables if title != self.title and (title != UPLOAD or self.on == "Tree")
        ]
        self.title = self.dice.choice(others)
        if self.title == UPLOAD and not self.has_uploaded:
            upload(self.page, "few.csv", self.table.frame.to_csv(index=False).encode())
            self.has_uploaded = True
        else:
            choose(self.page, "Table", self.title)

    def switch_page(self):
        if self.title == UPLOAD:
            go_to(self.page, "Ranking")
        else:
            self.on = "Boosting" if self.on == "Tree" else "Tree"
        go_to(self.page, self.on)

    def open_a_tab(self):
        """A click that chooses nothing, and so gives a stale widget its chance."""
        self.page.get_by_role("tab", selected=False).first.click()

    def walk(self, laps):
        """Each lap takes every move, in a random order."""
        moves = [self.peek, self.change_a_setting, self.pick_a_preset, self.switch_page]
        moves += [self.switch_table, self.open_a_tab] * 2
        for _ in range(laps):
            for move in self.dice.sample(moves, len(moves)):
                if move != self.pick_a_preset or self.on == "Tree":
                    move()
                    settle(self.page)
                    self.moves.append(f"{move.__name__} ({self.title}, {self.on})")
                    self.check()

    def check(self):
        named, accuracy = self.table.answer(self.on)
        expect(headline(self.page), str(self.moves)).to_contain_text(named, ignore_case=True)
        expect(self.page.get_by_test_id("stMain"), str(self.moves)).to_contain_text(accuracy)


def test_every_headline_of_a_random_walk_is_the_librarys_answer(visit):
    Walker(visit("/tree?sample=credit"), SEED).walk(laps=2)
