"""Colours by role. The first eight are built on Okabe and Ito's colour-blind-safe set."""

LIGHT = {
    "sample": "#0072b2",
    "theory": "#d55e00",
    "green": "#009e73",
    "purple": "#b5569a",
    "amber": "#c98a00",
    "sky": "#3fa0d8",
    "ink": "#1c2430",
    "muted": "#69737f",
    "crimson": "#b2182b",
    "olive": "#76840a",
    "indigo": "#5e3cbe",
    "brown": "#7a4a1d",
    "teal": "#00626b",
    "pink": "#e0409a",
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
    "crimson": "#ff6677",
    "olive": "#a9c23f",
    "indigo": "#9c8cff",
    "brown": "#c9a27c",
    "teal": "#3fe0e0",
    "pink": "#ff5fd2",
}
# What a reader would call those that are named for their role.
SEEN_AS = {
    "sample": "blue",
    "theory": "orange",
    "sky": "pale blue",
    "ink": "black",
    "muted": "grey",
}
HEAT = ["#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"]

_SHAPES = ("dot", "square", "diamond", "triangle", "ring")


def series_colour(index: int) -> str:
    """The colour of the index-th of several compared series."""
    return list(LIGHT)[index % len(LIGHT)]


def series_dashed(index: int) -> bool:
    """Whether its line is dashed, as it is once the colours have run out."""
    return index // len(LIGHT) % 2 == 1


def series_shape(index: int) -> str:
    """A marker to go with `series_colour`, so that series differ in print too."""
    return _SHAPES[index % len(_SHAPES)]
