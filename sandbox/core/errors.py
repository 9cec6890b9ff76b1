"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the argument, the value and what would do.

    Pages and the command line show the message alone, without a traceback.

    Examples
    --------
    >>> try:
    ...     sb.Integer("lags", 1, low=0).check(-1)
    ... except sb.InputError as error:
    ...     print(error)
    lags must be a whole number (at least 0), not -1.
    """
