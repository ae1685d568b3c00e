"""Figures of lesson 7."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from course.data import Array
from course.plots.style import COLOURS, GREY, panels

_SHADES = LinearSegmentedColormap.from_list("bits", ["#f2f2f2", COLOURS[0]])


def draw_words(ax: Axes, rows: Array, names: Sequence[str] = ()) -> None:
    """Rows of bits as a table, with the ones shaded. By default row c is named "class c"."""
    k, bits = np.shape(rows)
    ax.pcolormesh(
        np.arange(bits + 1) - 0.5,
        np.arange(k + 1) - 0.5,
        rows,
        cmap=_SHADES,
        vmin=0,
        vmax=1,
        edgecolors="white",
    )
    for (row, bit), value in np.ndenumerate(rows):
        colour = "white" if value > 0.5 else GREY
        ax.text(bit, row, f"{value:.0f}", ha="center", va="center", color=colour, fontsize=9)
    ax.set_yticks(range(k), names or [f"class {c}" for c in range(k)])
    ax.set(xlabel="bit", xticks=range(bits), ylim=(k - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def votes_on_digits(images: Array, labels: Array, votes: Array) -> None:
    """Each image beside the ten answers that it received."""
    ax = panels(size=(6.4, 3.9))
    draw_words(ax, votes, [f"a {label}" for label in labels])
    for row, image in enumerate(images):
        ax.imshow(image.reshape(8, 8), cmap="gray_r", extent=(-1.5, -0.7, row + 0.4, row - 0.4))
    for row, tree in np.argwhere((votes > 0.5) != np.eye(10)[labels]):
        ax.add_patch(Rectangle((tree - 0.44, row - 0.44), 0.88, 0.88, fill=False, lw=2.5))
    ax.set(xlim=(-1.6, 9.5), ylim=(len(images) - 0.5, -0.5), title="Nine right answers in ten")
    ax.set_xlabel('the tree that asks "is it this digit?"')


def two_words() -> None:
    """A path of single flips between two words that differ in five bits."""
    ax = panels(size=(6.6, 1.7))
    ax.plot(range(6), np.zeros(6), color=GREY, zorder=1)
    for flips in range(6):
        is_word, side = flips in (0, 5), int(flips > 2)
        fill = COLOURS[side] if is_word else "white"
        ax.scatter(flips, 0, 200, fill, marker="os"[side], edgecolors=COLOURS[side], lw=2)
        text = "1" * flips + "0" * (5 - flips)
        ax.text(flips, 0.4, text, ha="center", family="monospace", weight=700 if is_word else 400)
    ax.axvline(2.5, color="black", ls="--", lw=1)
    ax.text(1, -0.7, "decoded as the true word", ha="center")
    ax.text(4, -0.7, "decoded as its rival", ha="center")
    ax.set(xlabel="bits flipped", xlim=(-0.5, 5.5), ylim=(-1, 1), yticks=[])
    ax.spines["left"].set_visible(False)


def paired_errors(ax: Axes, errors: Mapping[str, Sequence[float]], codes: Sequence[str]) -> None:
    """For each learner, a bar for its error rate with each of two codes."""
    for i, (name, hatch) in enumerate(zip(codes, ("", "//"), strict=True)):
        lengths = [100 * pair[i] for pair in errors.values()]
        places = np.arange(len(errors)) + 0.38 * i - 0.19
        bars = ax.barh(places, lengths, 0.38, label=name, hatch=hatch, edgecolor="white")
        ax.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    ax.set_yticks(range(len(errors)), list(errors))
    ax.set_xlabel("test error (%)")
    ax.margins(x=0.1)
    ax.invert_yaxis()
    ax.legend(loc="lower right")
