"""What the figures share."""

from typing import TYPE_CHECKING, Any

import numpy as np

from kingme import batch
from kingme.support import extras
from kingme.validation.report import Mistake

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GREEN, RED, GREY = "#2f7d55", "#c0392b", "#888888"
_DASHES = ("-", "--", ":", "-.")


def new_figure(width: float, height: float) -> Figure:
    extras.require("matplotlib", "plotting")
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained")


def plain(text: str) -> str:
    """Users' names are not mathematics."""
    return text.replace("$", r"\$")


def line_style(number: int) -> dict[str, Any]:
    """Tells forty lines apart."""
    return {"color": f"C{number % 10}", "linestyle": _DASHES[number // 10 % 4]}


def band(axes: Axes, x: Any, middle: Any, low: Any, high: Any, **style: Any) -> None:
    (line,) = axes.plot(x, middle, marker=".", **style)
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    axes.spines[["top", "right"]].set_visible(False)


def draw_mistake(axes: Axes, mistake: Mistake) -> None:
    from matplotlib.patches import Circle

    board = mistake.board
    rows, columns = batch.coordinates(board.rules)
    dark = np.zeros((board.rules.size,) * 2, int)
    dark[rows, columns] = 1
    axes.imshow(np.array([[0.94, 0.89, 0.78], [0.36, 0.52, 0.39]])[dark])
    for square, piece in enumerate(batch.squares(batch.pack(board), board.rules)[0]):
        x, y = columns[square], rows[square]
        axes.text(x - 0.47, y - 0.45, str(square + 1), size=6, color="white", va="top")
        if piece:
            axes.add_patch(
                Circle(
                    (x, y), 0.33, facecolor="#26221f" if piece > 0 else "#faf6ec", edgecolor="black"
                )
            )
        if abs(piece) == 2:
            axes.text(x, y, "K", color="#d9a521", weight="bold", ha="center", va="center")
    for move, colour in ((mistake.best[0], "#35e08a"), (mistake.played, "#ff4030")):
        start, end = ((columns[s - 1], rows[s - 1]) for s in (move.squares[0], move.squares[-1]))
        axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 2.5})
    axes.set_title(
        f"{board.turn.title()} plays {mistake.played} ({mistake.value_after:+.0f}),\n"
        f"not {mistake.best[0]} ({mistake.value:+.0f})",
        size=10,
    )
