"""The one kind of failure that is shown to users without a traceback."""


class InputError(Exception):
    """Something the user gave is wrong. The message is one line and names the cause."""
