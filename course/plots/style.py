"""The look of the course's figures, and sliders."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from cycler import cycler

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness:
# blue, orange, green, vermilion, purple, sky blue, yellow and black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442", "#000000")
GREY = "#777777"

_STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.facecolor": "white",  # so that black labels stay legible in a dark theme
    "figure.dpi": 96,
    "font.size": 10,
    "image.cmap": "cividis",
    "legend.fontsize": 9,
}


def panels(
    columns: int = 1, rows: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> Any:
    """Start a figure and return its axes: one, or an array. `size` is a panel's, in inches."""
    plt.rcParams.update(_STYLE)
    width, height = size or (min(5.2, 9.6 / columns), 3.3)
    figsize = (columns * width, rows * height)
    return plt.subplots(rows, columns, figsize=figsize, layout="constrained", **options)[1]


def slider(draw: Callable[[Any], object], label: str, values: Sequence[Any], start: Any) -> None:
    """Call `draw(value)` whenever a slider moves.

    Without ipywidgets, or with NNCOURSE_STATIC set, draw the figure for `start` alone.
    """

    def redraw(value: Any) -> None:
        draw(value)
        plt.show()

    try:
        import ipywidgets
        from IPython.display import display
    except ImportError:
        ipywidgets = None
    if ipywidgets is None or os.environ.get("NNCOURSE_STATIC"):
        redraw(start)
        return
    control = ipywidgets.SelectionSlider(
        options=[(f"{value:g}", value) for value in values],
        value=start,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "28em"},
    )
    display(ipywidgets.VBox([control, ipywidgets.interactive_output(redraw, {"value": control})]))
