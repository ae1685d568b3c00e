"""Figures of lesson 9."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from course.data import Array
from course.plots.style import COLOURS, GREY

_MARKERS = "os^Dv"


def curves(ax: Axes, series: Mapping[str, Sequence[float] | Array], **settings: object) -> None:
    """A named line for each series, against 1, 2, 3 and so on. `settings` go to `ax.set`."""
    for (name, values), marker in zip(series.items(), _MARKERS, strict=False):
        ax.plot(range(1, len(values) + 1), values, marker=marker, markersize=4, label=name)
    ax.set(**settings)
    ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.grid(alpha=0.3)
    ax.legend()


def scores_on_tanh(ax: Axes, scores: Array, title: str, reach: float = 6) -> None:
    """A histogram of scores behind the slope of tanh. Scores beyond `reach` join the end bins."""
    counts, edges = np.histogram(np.clip(scores, -reach, reach), 61, (-reach, reach))
    ax.stairs(counts / counts.max(), edges, fill=True, alpha=0.6, label="scores (peak set to 1)")
    s = np.linspace(-reach, reach, 200)
    ax.plot(s, np.cosh(s) ** -2, color=COLOURS[3], label="slope of tanh")
    ax.set(xlabel="score $s$", ylabel="frequency, slope", ylim=(0, 1.4), title=title)
    ax.legend(loc="upper center", ncols=2, columnspacing=1, handlelength=1, frameon=False)


def unit_weights(ax: Axes, W: Array, title: str) -> None:
    """Each column of W, (64, units), as an 8×8 image."""
    images = np.pad(W.T.reshape(-1, 8, 8), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    ax.imshow(np.hstack(list(images))[:, :-1])
    ax.set_xticks(9 * np.arange(len(images)) + 3.5, [str(j + 1) for j in range(len(images))])
    ax.set(xlabel="hidden unit", yticks=[], title=title)
    ax.spines[:].set_visible(False)


def output_histograms(ax: Axes, outputs: Sequence[Array], title: str) -> None:
    """Side by side, how each layer's outputs are spread between -1 and 1."""
    for layer, Y in enumerate(outputs, 1):
        counts, edges = np.histogram(Y, 41, (-1, 1))
        half = 0.45 * np.append(counts, 0) / counts.max()
        ax.fill_betweenx(edges, layer - half, layer + half, step="post", color=COLOURS[0], lw=0)
    ax.axhline(0, color=GREY, lw=0.5)
    ax.set(xlabel="layer", ylabel="outputs", xticks=range(1, len(outputs) + 1), title=title)
