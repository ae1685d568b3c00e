"""Figures of lesson 14. Expert i has the same colour in all of them."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from course.data import Array
from course.plots.style import COLOURS, GREY

_COLOURS = (*COLOURS[:3], COLOURS[4])  # vermilion, the fourth, is too like orange in a mix
_LINES = ("-", "--", "-.", ":")
_Point = tuple[float, float]


def shared_points(
    ax: Axes,
    x: Array,
    y: Array,
    shares: Array | None = None,
    labels: Sequence[str] = ("$x$", "$y$"),
) -> None:
    """Scatter examples, in grey or in a mix of the experts' colours given by shares, (n, N)."""
    colours = "#aaaaaa" if shares is None else _mixed(shares)
    ax.scatter(x, y, 12, colours, lw=0, alpha=0.75)
    ax.set(xlabel=labels[0], ylabel=labels[1])


def expert_lines(ax: Axes, x: Array, outputs: Array, variances: Sequence[float] = ()) -> None:
    """Draw each column of outputs, (n, N), with a band of two standard deviations either side."""
    x = np.ravel(x)
    for i, line in enumerate(outputs.T):
        ax.plot(x, line, _LINES[i % 4], color=_COLOURS[i], lw=1.3, label=f"expert {i}")
        if variances:
            reach = 2 * np.sqrt(variances[i])
            ax.fill_between(x, line - reach, line + reach, color=_COLOURS[i], alpha=0.12, lw=0)


def gate_lines(ax: Axes, x: Array, gates: Array) -> None:
    """Draw each column of gates, (n, N), against the one input."""
    expert_lines(ax, x, gates)
    ax.set(xlabel="$x$", ylabel="gate", ylim=(-0.04, 1.04))


def partition(ax: Axes, shares: Callable[[Array], Array], title: str) -> None:
    """Paint the square from -2 to 2 by `shares`, which maps (n, 2) inputs to (n, N) shares."""
    x1, x2 = np.meshgrid(*[np.linspace(-2, 2, 160)] * 2)
    colours = _mixed(shares(np.column_stack([x1.ravel(), x2.ravel()])))
    ax.imshow(colours.reshape(160, 160, 3), origin="lower", extent=(-2, 2, -2, 2), alpha=0.8)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", title=title)


def border(ax: Axes, score: Callable[[Array], Array]) -> None:
    """Dash the line in that square where `score` of the inputs is 0."""
    x1, x2 = np.meshgrid(*[np.linspace(-2, 2, 40)] * 2)
    scores = score(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    ax.contour(x1, x2, scores, [0], colors="black", linestyles="dashed", linewidths=1)


def mixture_diagram(ax: Axes) -> None:
    """Three experts and a gater that all read x, and the blend of their outputs."""
    x, gater, total = (0.0, 1.5), (1.6, 3.1), (4.6, 1.0)
    _box(ax, x, "$x$", GREY)
    _box(ax, gater, "gater", "black")
    _box(ax, total, "blend $h$", GREY)
    _arrow(ax, x, gater, 14, 24)
    for i in range(3):
        expert, product = (1.6, 2.0 - i), (2.8 + 0.35 * i, 2.0 - i)
        _box(ax, expert, f"expert {i}", _COLOURS[i])
        _box(ax, product, "×", _COLOURS[i], "circle")
        _arrow(ax, x, (1.15, expert[1]), 14, 0)
        _arrow(ax, expert, product, 28, 11)
        _arrow(ax, product, total, 11, 30)
        _arrow(ax, (product[0], gater[1]), product, 0, 11)
        ax.text(2.35, expert[1] + 0.1, f"$f_{i}$", ha="center")
        ax.text(product[0] + 0.04, 2.65, f"$g_{i}$")
    ax.plot([1.6, 3.5], [3.1, 3.1], color=GREY, lw=1)
    ax.set(xlim=(-0.3, 5.2), ylim=(-0.4, 3.5))
    ax.axis("off")


def tree_diagram(ax: Axes) -> None:
    """A mixture of two mixtures, with the gates for one input on its branches."""
    root = (1.5, 2.0)
    _box(ax, root, "top gater", "black")
    for k, (gate, below) in enumerate([(0.8, (0.75, 0.25)), (0.2, (0.5, 0.5))]):
        branch = (0.5 + 2 * k, 1.0)
        _box(ax, branch, "gater", "black")
        _arrow(ax, root, branch, 20, 22, f"{gate:g}")
        for j, lower in enumerate(below):
            leaf = (2.0 * k + j, 0.0)
            _box(ax, leaf, f"expert {2 * k + j}", _COLOURS[2 * k + j])
            _arrow(ax, branch, leaf, 14, 14, f"{lower:g}")
            ax.text(leaf[0], -0.45, f"{gate * lower:.1f}", ha="center")
    ax.set(xlim=(-0.5, 3.5), ylim=(-0.6, 2.3))
    ax.axis("off")


def _mixed(shares: Array) -> Array:
    return np.clip(shares @ to_rgba_array(_COLOURS[: shares.shape[1]])[:, :3], 0, 1)


def _box(ax: Axes, at: _Point, text: str, colour: str, shape: str = "round") -> None:
    style = {"boxstyle": f"{shape},pad=0.35", "facecolor": "white", "edgecolor": colour, "lw": 1.8}
    ax.text(*at, text, ha="center", va="center", bbox=style, zorder=4)


def _arrow(
    ax: Axes, start: _Point, end: _Point, gap: float, end_gap: float, text: str = ""
) -> None:
    style = {"arrowstyle": "-|>", "color": GREY, "lw": 1, "shrinkA": gap, "shrinkB": end_gap}
    ax.annotate("", end, start, arrowprops=style)
    if text:
        x, y = np.add(start, end) / 2
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.text(x, y, text, ha="center", va="center", fontsize=9, bbox=box, zorder=4)
