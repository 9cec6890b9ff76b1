import numpy as np
import pandas as pd
import pytest
from scipy.signal import detrend

from sandbox.core.errors import InputError
from sandbox.data import Transform, example

Y = example("electrical")


@pytest.mark.parametrize(
    ("options", "expected", "words"),
    [
        ({"scale": "log"}, np.log(Y), "logs"),
        ({"scale": "returns"}, Y.pct_change(), "simple returns"),
        ({"scale": "log-returns"}, np.log(Y).diff(), "log returns"),
        ({"differences": 2}, Y.diff().diff(), "second differences"),
        ({"seasonal_differences": 1, "period": 3}, Y.diff(3), "seasonal differences"),
        (
            {"scale": "log", "differences": 1, "seasonal_differences": 1},
            np.log(Y).diff().diff(12),
            "seasonal differences of the first differences of the logs",
        ),
        ({"detrend": True}, pd.Series(detrend(Y), Y.index), "detrended values"),
    ],
)
def test_transforms_equal_pandas(options, expected, words):
    transform = Transform(**options)
    pd.testing.assert_series_equal(transform(Y), expected.dropna(), check_names=False, rtol=1e-10)
    assert transform.words() == words


def test_a_missing_value_does_not_spoil_the_trend():
    holed = Y.mask(Y.index == Y.index[7])
    time = np.arange(len(Y))
    line = np.polyval(np.polyfit(time[holed.notna()], holed.dropna(), 1), time)
    pd.testing.assert_series_equal(Transform(detrend=True)(holed), holed - line, rtol=1e-9)


def test_refusals():
    with pytest.raises(InputError, match="value 0 at 1711"):
        Transform(scale="log")(example("sunspots"))
    with pytest.raises(InputError, match="Set period to 2 or more"):
        Transform(seasonal_differences=1)(example("nile"))
    with pytest.raises(InputError, match="need 14 values or more, not 13"):
        Transform(seasonal_differences=1)(Y.iloc[:13])
