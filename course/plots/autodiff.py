"""Figures of lesson 5."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course.data import Array
from course.plots.style import COLOURS, GREY

_Place = tuple[int, int]
_RADIUS = 15  # of a node, in points
_SYMBOLS = {"*": r"$\ast$"}  # a plain asterisk sits too high


def draw_graph(ax: Axes, order: Sequence[Any], notes: Mapping[Any, str]) -> None:
    """Draw nodes, which must be listed after their inputs, from left to right.

    Each has its name inside it and its entry of `notes` above.
    """
    places = _places(order)
    for node in order:
        for position, source in enumerate(node.inputs):
            twice = node.inputs.count(source) > 1
            _arrow(ax, places[source], places[node], (-0.4, 0.4)[position % 2] if twice else 0)
    for node, (x, y) in places.items():
        colour = COLOURS[1] if node is order[-1] else COLOURS[0] if node.inputs else GREY
        ax.scatter(x, y, (2 * _RADIUS) ** 2, "white", edgecolors=colour, linewidths=2, zorder=3)
        ax.text(x, y, _SYMBOLS.get(node.name, node.name), ha="center", va="center", zorder=4)
        above = (8 if node.inputs else 0, _RADIUS + 3)  # clear of an arrow from the upper left
        ax.annotate(notes[node], (x, y), above, textcoords="offset points", ha="center", fontsize=9)
    xs, ys = np.transpose([*places.values()])
    ax.set(xlim=(xs.min() - 0.5, xs.max() + 0.5), ylim=(-0.9, ys.max() + 0.8))
    ax.axis("off")


def against_numerical(ax: Axes, claimed: Sequence[Array], numerical: Sequence[Array]) -> None:
    """Plot each entry of the gradients of W¹, b¹, W², b², ... against its numerical estimate."""
    ax.axline((0, 0), slope=1, color=GREY, lw=1, label="agreement")
    for layer in range(len(claimed) // 2):
        x, y = (
            np.concatenate([np.ravel(each) for each in arrays[2 * layer : 2 * layer + 2]])
            for arrays in (numerical, claimed)
        )
        ax.plot(x, y, "o^s"[layer % 3], ms=5, color=COLOURS[layer], label=f"layer {layer + 1}")
    ax.set(xlabel="numerical derivative", ylabel="claimed derivative")
    ax.legend()


def _places(order: Sequence[Any]) -> dict[Any, _Place]:
    """Operations go just right of their inputs, and leaves just left of their first user."""
    column: dict[Any, int] = {}
    for node in order:
        column[node] = 1 + max((column[each] for each in node.inputs), default=-1)
    for leaf in (node for node in order if not node.inputs):
        column[leaf] = min((column[user] for user in order if leaf in user.inputs), default=1) - 1
    filled: Counter[int] = Counter()
    places = {}
    for node in sorted(order, key=lambda node: not node.inputs):
        places[node] = column[node], filled[column[node]]
        filled[column[node]] += 1
    return places


def _arrow(ax: Axes, start: _Place, end: _Place, bend: float) -> None:
    span = end[0] - start[0]
    if span > 1 and start[1] == end[1]:  # go round the nodes in between
        bend = 0.3
    style = {"arrowstyle": "-|>", "color": GREY, "shrinkA": _RADIUS, "shrinkB": _RADIUS}
    ax.annotate("", end, start, arrowprops={**style, "connectionstyle": f"arc3,rad={bend}"})
