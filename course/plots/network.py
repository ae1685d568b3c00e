"""Diagrams of layered networks."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes

from course.data import Array
from course.plots.style import COLOURS, GREY


def network(
    ax: Axes,
    sizes: Sequence[int],
    *,
    titles: Sequence[str] = (),
    units: Sequence[Sequence[str]] = (),
    weights: Sequence[Array] = (),
    backwards: bool = False,
) -> None:
    """Draw fully connected layers from left to right.

    `titles` go under the layers, `units` inside the circles and `weights`, one (fan_in, fan_out)
    array of numbers or strings per layer, on the arrows.
    """
    columns = [[(x, (size - 1) / 2 - i) for i in range(size)] for x, size in enumerate(sizes)]
    radius = 17 if units else 10
    arrow = {"arrowstyle": "<|-" if backwards else "-|>", "color": GREY, "lw": 1}
    for layer, (left, right) in enumerate(pairwise(columns)):
        for (i, start), (j, end) in product(enumerate(left), enumerate(right)):
            ax.annotate("", end, start, arrowprops={**arrow, "shrinkA": radius, "shrinkB": radius})
            if weights:
                weight = weights[layer][i][j]
                text = weight if isinstance(weight, str) else f"{weight:.3g}"
                x, y = np.add(np.multiply(0.62, start), np.multiply(0.38, end))
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                ax.text(x, y, text, ha="center", va="center", fontsize=9, bbox=box)
    for layer, column in enumerate(columns):
        colour = GREY if layer == 0 else COLOURS[1 if layer == len(sizes) - 1 else 0]
        xs, ys = np.transpose(column)
        ax.scatter(xs, ys, (2 * radius) ** 2, "white", edgecolors=colour, linewidths=2, zorder=3)
        for (x, y), text in zip(column, units[layer] if units else (), strict=False):
            ax.text(x, y, text, ha="center", va="center", fontsize=9, zorder=4)
    half = max(sizes) / 2
    for x, title in enumerate(titles):
        ax.text(x, -half - 0.05, title, ha="center", va="top")
    ax.set(xlim=(-0.35, len(sizes) - 0.65), ylim=(-half - 0.35 * bool(titles), half))
    ax.axis("off")
