"""What names suggest: that a column holds an experiment's groups, and whether an outcome is good or bad."""

import re
from collections.abc import Iterable

from infogain.models.uplift.effects import Goal

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ACTION = re.compile(
    r"treat(ed|ment)?|control|variant|arm|experiment(al)?|ab|holdout|randomi[sz]ed|placebo"
    r"|e?mail(ed|ing)|coupon|voucher|offer(ed)?|promo(tion)?|campaign|sent|nudged?|reminde[dr]|exposed|action"
    r"|call(ed)?|phoned|contacted|got|given|received|visited|discount(ed)?|invited?|sms|texted|letter|incentive"
    r"|trial|pilot|intervention"
)
_GROUP = re.compile(r"control|ctrl|holdout|placebo|treat(ed|ment)")
_ARMS = re.compile(r"group|test|version|bucket|cell|condition")
_GOOD = re.compile(
    r"buy|bought|purchas\w*|order(s|ed)?|conver(t|ted|sions?)|click\w*|visit(s|ed)?|respon(se|ded)"
    r"|renew\w*|retained|retention|stay(ed)?|subscribed?|signup|redeemed|donat\w*|paid|repaid|voted|booked"
    r"|spend|spent|revenue|sales?|profit|margin|success\w*|surviv\w*|recovered|cured|good|won|active"
)
_BAD = re.compile(
    r"churn\w*|attrit\w*|left|leave|quit|exited|cancel\w*|lapsed?|unsubscribed?|default(s|ed)?|delinquen\w*"
    r"|fraud\w*|complain\w*|refund\w*|late|delay\w*|overdue|arrears|fail\w*|died|dead|deaths?|mortality"
    r"|readmi\w*|dropout|dropped|abandon\w*|bounced?|lost|loss(es)?|costs?|errors?|defect\w*|bad|inactive"
)
# Beside any of these, a name means something else: "days to purchase" is better when it is low.
_TURNS = re.compile(r"no|not|non|never|un|without|days|weeks|months|hours|minutes|time|since|until|to")
_YES, _NO = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}


def _has(pattern: re.Pattern[str], name: str) -> bool:
    return any(pattern.fullmatch(word.lower()) for word in _WORD.findall(name))


def names_an_action(column: str, labels: Iterable[str]) -> bool:
    """Whether a column's name or labels are those that experiments use."""
    labels = [label.lower().strip() for label in labels]
    are_arms = _has(_ARMS, column) and {label.split()[-1] for label in labels if label} == {"a", "b"}
    # Such as "called" and "not called".
    is_withheld = any(_has(_ACTION, label) and _has(_TURNS, label) for label in labels)
    return _has(_ACTION, column) or are_arms or is_withheld or any(_has(_GROUP, label) for label in labels)


def are_yes_and_no(labels: Iterable[str]) -> bool:
    """Whether two labels say only that something holds or does not, as "x" and "not x" do."""
    first, second = sorted((label.lower() for label in labels), key=len)
    is_negated = second.endswith(first) and bool(_TURNS.fullmatch(second.removesuffix(first).strip(" _-")))
    return is_negated or (bool({first, second} & _YES) and bool({first, second} & _NO))


def _worth(name: str) -> int:
    """1 for a name of something good, -1 for something bad, and 0 where it cannot be told."""
    return 0 if _has(_TURNS, name) else _has(_GOOD, name) - _has(_BAD, name)


def likely_goal(target: str, event: str | None) -> Goal | None:
    """What an action would be meant to do to the target's class `event`, or its amount; None if unclear."""
    if event is None or event.lower() in _YES:
        worth = _worth(target)
    elif event.lower() in _NO:
        worth = -_worth(target)
    else:
        worth = _worth(event)
    return None if not worth else "raise" if worth > 0 else "lower"
