"""The one error that people are meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line naming the cause and the remedy."""
