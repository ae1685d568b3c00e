"""Figures of lesson 6."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from course.data import Array
from course.plots.style import COLOURS, GREY, panels


def outputs_by_digit(ax: Axes, labels: Array, outputs: Array) -> None:
    """Each image's single output above its true digit, in a box where it would round to it."""
    across = labels + np.random.default_rng(0).uniform(-0.3, 0.3, len(labels))
    right = np.abs(np.clip(outputs, 0, 9) - labels) < 0.5
    ax.bar(range(10), 1, 0.8, np.arange(10) - 0.5, fill=False, edgecolor=GREY)
    ax.plot(across[right], outputs[right], ".", ms=3, label="rounds to the digit")
    ax.plot(across[~right], outputs[~right], "x", ms=3, color=COLOURS[3], label="does not")
    ax.set(xlabel="true digit", ylabel="output", xticks=range(10), yticks=range(10))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=2)


def digit_row(images: Array, titles: Sequence[str]) -> None:
    """Rows of 64 pixels as pictures, side by side."""
    axes = panels(len(images), size=(1.15, 1.55))
    for ax, image, title in zip(axes, images, titles, strict=True):
        ax.imshow(image.reshape(8, 8), cmap="gray_r")
        ax.set_title(title, fontsize=9)
        ax.axis("off")
