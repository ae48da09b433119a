"""The one error that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message says why, in words fit to show to a user."""
