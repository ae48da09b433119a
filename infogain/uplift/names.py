"""What names suggest: that a column holds an experiment's groups, and whether an outcome is good or bad."""

import re
from collections.abc import Iterable

from infogain.models.uplift.effects import Goal

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ACTION = re.compile(
    r"treat(ed|ment)?|control|variant|arm|experiment(al)?|ab|holdout|randomi[sz]ed|placebo"
    r"|e?mail(ed|ing)|coupon|voucher|offer(ed)?|promo(tion)?|campaign|sent|nudged?|reminde[dr]|exposed|action"
)
_GROUP = re.compile(r"control|ctrl|holdout|placebo|treat(ed|ment)")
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
    return _has(_ACTION, column) or any(_has(_GROUP, label) for label in labels)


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
