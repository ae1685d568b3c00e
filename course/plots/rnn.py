"""Diagrams of a recurrent network, as a loop and unfolded in time."""

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from course.plots.style import COLOURS, GREY, panels

_Point = tuple[float, float]
_RADIUS = 15  # in points
_STEPS = 4


def loop_and_chain() -> None:
    """The network with its loop, beside the same network with a copy for every step."""
    loop, chain = panels(2, size=(4.6, 2.9), width_ratios=[1, 3])
    _column(loop, 1, "t")
    arc = FancyArrowPatch(
        (1.2, 0.82),
        (1.2, 1.18),
        connectionstyle="arc3,rad=2.2",
        arrowstyle="-|>",
        mutation_scale=12,
        color=GREY,
    )
    loop.add_patch(arc)
    loop.text(1.75, 1, "$W_h$", va="center")
    _frame(loop, "With a loop", (0.3, 2.2))
    _chain(chain)
    _frame(chain, "Unfolded in time: every copy shares the same weights", (-0.3, _STEPS + 0.5))


def gradient_routes() -> None:
    """The unfolded network, with the two routes by which a gradient reaches each state."""
    ax = panels(size=(7.6, 2.9))
    _chain(ax, labelled=False)
    for t in range(1, _STEPS + 1):
        _arrow(ax, (t, 2), (t, 1), COLOURS[2], bend=-0.45)
        ax.text(t + 0.16, 1.55, "direct", color=COLOURS[2], va="center")
        if t > 1:
            _arrow(ax, (t, 1), (t - 1, 1), COLOURS[3], bend=-0.3)
            ax.text(t - 0.5, 0.52, "carried", color=COLOURS[3], ha="center")
    _frame(ax, "A state affects its own prediction and the next state", (-0.3, _STEPS + 0.5))


def _chain(ax: Axes, labelled: bool = True) -> None:
    _node(ax, (0, 1), "$h_0$", GREY)
    for t in range(1, _STEPS + 1):
        _column(ax, t, str(t), labelled)
        _arrow(ax, (t - 1, 1), (t, 1))
        if labelled:
            ax.text(t - 0.5, 1.08, "$W_h$", ha="center")


def _column(ax: Axes, x: float, time: str, labelled: bool = True) -> None:
    for y, (name, colour) in enumerate([("x", GREY), ("h", COLOURS[0]), (r"\hat y", COLOURS[1])]):
        _node(ax, (x, y), f"${name}_{time}$", colour)
    for y, name in enumerate(["$W_x$ ", r"$W_\mathrm{out}$ "]):
        _arrow(ax, (x, y), (x, y + 1))
        if labelled:
            ax.text(x, y + 0.5, name, ha="right", va="center")


def _node(ax: Axes, point: _Point, text: str, colour: str) -> None:
    ax.scatter(*point, s=(2 * _RADIUS) ** 2, c="white", edgecolors=colour, linewidths=2, zorder=3)
    ax.text(*point, text, ha="center", va="center", fontsize=11, zorder=4)


def _arrow(ax: Axes, start: _Point, end: _Point, colour: str = GREY, bend: float = 0) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "connectionstyle": f"arc3,rad={bend}"}
    ends = {"shrinkA": _RADIUS, "shrinkB": _RADIUS, "lw": 2 if bend else 1}
    ax.annotate("", end, start, arrowprops={**style, **ends})


def _frame(ax: Axes, title: str, x_range: tuple[float, float]) -> None:
    ax.set(title=title, xlim=x_range, ylim=(-0.3, 2.3))
    ax.axis("off")
