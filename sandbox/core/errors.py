"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the argument, the value and what would do.

    Pages and the command line show the message alone, without a traceback.
    """
