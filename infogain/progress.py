"""How a long job tells its caller how far it has come."""

from collections.abc import Callable

# Called now and then with the share of the work that is done. It may raise to abandon the work.
Progress = Callable[[float], None]
