"""Figures of lesson 11."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Ellipse

from course.data import Array
from course.plots.style import COLOURS, GREY

_SIGNED = LinearSegmentedColormap.from_list("signed", [COLOURS[5], "white", COLOURS[1]])


def surface(
    ax: Axes, f: Callable[[Array], Array], reach: float, title: str, key: str | None = None
) -> None:
    """Colour a square by f of an (n, 2) array: blue at -1 or less, white at 0, orange at 1 or more.

    `key` labels a colour bar.
    """
    x1, x2 = np.meshgrid(*2 * [np.linspace(-reach, reach, 100)])
    values = np.reshape(f(np.column_stack([x1.ravel(), x2.ravel()])), x1.shape)
    box = (-reach, reach, -reach, reach)
    image = ax.imshow(values, _SIGNED, vmin=-1, vmax=1, origin="lower", extent=box)
    image.set_interpolation("bilinear")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=box[:2], ylim=box[2:], title=title)
    if key:
        ax.figure.colorbar(image, ax=ax, label=key, shrink=0.8, ticks=[-1, 0, 1])


def dots(ax: Axes, X: Array, labels: Array, size: float = 9) -> None:
    """The first two columns of X: circles where the label is -1, triangles where it is +1."""
    for label, colour, marker in [(-1, COLOURS[0], "o"), (1, COLOURS[3], "^")]:
        ax.scatter(X[labels == label, 0], X[labels == label, 1], size, colour, marker=marker, lw=0)


def ellipses(ax: Axes, mu: Array, gamma: Array) -> None:
    """Each unit's centre, and the curve one width from it, in the first two inputs."""
    ax.scatter(mu[:, 0], mu[:, 1], 40, "black", marker="+", zorder=4)
    for centre, widths in zip(mu, 1 / np.maximum(np.abs(gamma), 1e-3), strict=True):
        shape = Ellipse((centre[0], centre[1]), 2 * widths[0], 2 * widths[1], fill=False, lw=0.7)
        shape.set_alpha(0.6)
        ax.add_artist(shape)


def cluster_map(ax: Axes, X: Array, clusters: Array, path: Array, title: str) -> None:
    """Examples joined to their centres, and the trail of each centre. `path` is (steps, k, 2)."""
    for j, centre in enumerate(path[-1]):
        members, colour = X[clusters == j], COLOURS[j % 6]
        spokes = np.stack([members, np.broadcast_to(centre, members.shape)], axis=1).reshape(-1, 2)
        ax.plot(*spokes.T, color=colour, lw=0.4, alpha=0.5)
        ax.scatter(members[:, 0], members[:, 1], 10, colour, lw=0)
        ax.plot(*path[:, j].T, ".-", color="black", lw=0.8, markersize=3)
    ax.scatter(path[0, :, 0], path[0, :, 1], 40, "white", edgecolors=GREY, zorder=3, label="start")
    ax.scatter(path[-1, :, 0], path[-1, :, 1], 60, "black", marker="X", zorder=4, label="centre")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", title=title)
    ax.legend(loc="upper right")


def digit_grid(ax: Axes, rows: Array, title: str, columns: int = 6) -> None:
    """Rows of 64 pixels as a grid of images, whose number is a multiple of `columns`."""
    images = np.pad(rows.reshape(-1, 8, 8), ((0, 0), (1, 1), (1, 1)))
    grid = images.reshape(-1, columns, 10, 10).swapaxes(1, 2).reshape(-1, 10 * columns)
    ax.imshow(grid, "gray_r")
    ax.set_title(title)
    ax.axis("off")
