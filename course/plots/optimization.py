"""Paths across the contours of a criterion of two parameters."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from course.data import Array
from course.plots.style import GREY


def contours(
    ax: Axes,
    criterion: Callable[[Array], float],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
) -> None:
    """Draw level curves, evenly spaced if the criterion is a bowl, on equally scaled axes."""
    xs, ys = np.linspace(*x_range, 70), np.linspace(*y_range, 70)
    heights = np.array([[criterion(np.array([x, y])) for x in xs] for y in ys])
    levels = heights.min() + np.ptp(heights) * np.linspace(0.04, 1, 13) ** 2
    ax.contour(xs, ys, heights, levels, colors=GREY, linewidths=0.4)
    ax.set(xlim=x_range, ylim=y_range, xlabel=r"$\theta_1$", ylabel=r"$\theta_2$", aspect="equal")


def valley_paths(
    axes: Sequence[Axes], criterion: Callable[[Array], float], paths: Mapping[str, Sequence[Array]]
) -> None:
    """Draw each named path in its own panel of a valley whose lowest point is the origin."""
    for ax, (title, path) in zip(axes, paths.items(), strict=True):
        contours(ax, criterion, (-11, 4), (-3, 3))
        ax.plot(*np.transpose(path), "o-", markersize=3, linewidth=1)
        ax.plot(0, 0, "k*", markersize=9)
        ax.set_title(title)
