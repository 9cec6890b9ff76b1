import numpy as np
import pandas as pd
import pytest

from sandbox.core.arrays import as_paths
from sandbox.core.errors import InputError

FROZEN = np.array([1.0, 2, 3])
FROZEN.flags.writeable = False


@pytest.mark.parametrize(
    "y",
    [
        [1, 2, 3],
        FROZEN,
        np.array([3, 0, 2, 0, 1])[::-2],
        pd.Series([1, 2, 3], dtype="Int64"),
        pd.DataFrame({"y": [1, 2, 3]}),
    ],
)
def test_every_kind_of_series_becomes_the_one_array_type(y):
    paths, single = as_paths(y)
    assert single and paths.tolist() == [[1, 2, 3]]
    assert paths.flags.c_contiguous and paths.flags.writeable and paths.dtype == float


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, np.nan, 3], "NaN. at position 1"),
        (np.ma.array([1, 2, 3], mask=[0, 0, 1]), "position 2"),
        (["a", "b"], "real numbers"),
        ([1j, 2], "real numbers"),
        ([], "shape"),
        (pd.DataFrame({"a": [1, 2], "b": [3, 4]}), "table of 2 columns"),
    ],
)
def test_what_is_not_a_series_is_refused(y, message):
    with pytest.raises(ValueError, match=message):
        as_paths(y)


def test_a_row_without_a_date_is_refused_and_not_sorted_to_the_end():
    series = pd.Series([1.0, 2.0, 3.0], pd.to_datetime(["2020-01-01", None, "2020-01-03"]))
    with pytest.raises(InputError, match=r"NaT.* position 1"):
        as_paths(series)
