"""Colours by role, built on Okabe and Ito's colour-blind-safe set."""

LIGHT = {
    "sample": "#0072b2",
    "theory": "#d55e00",
    "green": "#009e73",
    "purple": "#b5569a",
    "amber": "#c98a00",
    "sky": "#3fa0d8",
    "ink": "#1c2430",
    "muted": "#69737f",
}
DARK = {
    "sample": "#56b4e9",
    "theory": "#ff8f45",
    "green": "#2fc79c",
    "purple": "#e093c4",
    "amber": "#f0d442",
    "sky": "#b3ddf7",
    "ink": "#e8ecf1",
    "muted": "#98a2ae",
}
HEAT = ["#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"]

_SHAPES = ("dot", "square", "diamond", "triangle", "ring")


def series_colour(index: int) -> str:
    """The colour of the index-th of several compared series."""
    return list(LIGHT)[index % len(LIGHT)]


def series_shape(index: int) -> str:
    """A marker to go with `series_colour`, so that series differ in print too."""
    return _SHAPES[index % len(_SHAPES)]
