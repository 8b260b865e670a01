"""Summaries of time series."""

import pytest

SERIES = "let xs = [0, 4, 10, 10, 3, 2.5, 2]\nlet ts = [0, 1, 3, 4, 8, 9, 20]"


def test_summaries(lang):
    expected = {
        "[peak(xs), peak_time(xs), peak_time(xs, ts)]": [10, 2, 3],
        "[first_crossing(xs, level) for level in [0, 4, 5, 11, -1]]": [0, 1, 2, None, None],
        "first_crossing(xs, 7, ts, interpolate=True)": 2,
        "first_crossing([9, 8, 4], 7, interpolate=True)": 1.25,
        "first_crossing([], 1)": None,
        "[plateau(xs, 1), plateau(xs, 1, ts), plateau(xs, 0), plateau(xs, 8)]": [4, 8, 6, 0],
        "[area(xs), area(xs, ts), area([5]), area([])]": [30.5, 79.5, 0, 0],
        "window_means(xs, 3)": [14 / 3, 15.5 / 3, 2],
        "window_means(xs, 4, ts)": [14 / 3, 10, 2.75, None, None, 2],
        "window_means([1, 2, 5], 0.5, [0.7, 0, 0.5])": [2, 3],
        "window_means([], 1)": [],
    }
    assert dict(zip(expected, lang.value(f"[{', '.join(expected)}]", SERIES))) == expected


def test_a_nan_is_never_skipped(lang):
    calls = "peak(v), peak_time(v), first_crossing(v, 1), plateau(v, 9), area(v)"
    found = lang.value(f"str([{calls}, window_means(v, 2)])", "let v = [0, 2, nan, 1]")
    assert found == "[nan, nan, nan, nan, nan, [1.0, nan]]"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("peak([])", "at least one value"),
        ("plateau([], 1)", "at least one value"),
        ("area([1, None])", "takes numbers"),
        ("area(xs, [1])", "7 values but 1 times"),
        ("area([1, 2], [1, 0])", "time 1 is before"),
        ("plateau(xs, -1)", "from 0 up"),
        ("window_means(xs, 0)", "above 0"),
        ("window_means([1], 1, [-1])", "start from 0"),
        ("window_means([1], 1e-300, [1e300])", "at most 16777216 items"),
    ],
)
def test_what_is_no_series(lang, expression, message):
    assert message in lang.error(expression, SERIES)
