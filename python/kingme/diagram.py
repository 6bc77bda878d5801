"""Pictures of a board, as text and as SVG. White is at the bottom, as in every game's books."""

from collections.abc import Iterator

from kingme import batch
from kingme._core import Board

_CELL = 44
_LETTERS = {0: ".", 1: "b", 2: "B", -1: "w", -2: "W"}
_ALGEBRAIC = ("russian", "brazilian", "pool")  # their players also name squares by file and rank


def _cells(board: Board) -> Iterator[tuple[int, int, int, int]]:
    """The number, row, column and contents of each square."""
    rows, columns = batch.coordinates(board.rules)
    contents = batch.squares(batch.pack(board), board.rules)[0]
    numbers = range(1, board.rules.squares + 1)
    return zip(numbers, rows.tolist(), columns.tolist(), contents.tolist(), strict=True)


def text(board: Board, flipped: bool = False) -> str:
    """The pieces (kings in capitals), with the square numbers beside them.

    `flipped` puts Black at the bottom.
    """
    size = board.rules.size
    pieces = [[" "] * size for _ in range(size)]
    numbers = [["  "] * size for _ in range(size)]
    for number, row, column, piece in _cells(board):
        pieces[row][column], numbers[row][column] = _LETTERS[piece], f"{number:2}"
    order = slice(None, None, -1 if flipped else 1)
    lines = [
        f"{' '.join(p[order])}    {''.join(n[order])}".rstrip()
        for p, n in zip(pieces[order], numbers[order], strict=True)
    ]
    if board.rules.variant in _ALGEBRAIC:
        ranks = range(size, 0, -1)[order]
        lines = [f"{rank}  {line}" for rank, line in zip(ranks, lines, strict=True)]
        lines.append(f"   {' '.join('abcdefgh'[:size][order])}")
    return "\n".join([*lines, str(board.outcome() or f"{board.turn.title()} to move")])


def svg(board: Board) -> str:
    """A numbered board, with the last move marked."""
    side = board.rules.size * _CELL
    marked = board.moves[-1].squares if board.moves else ()
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'viewBox="0 0 {side} {side}" role="img" font-family="sans-serif">',
        f'<title>{board.fen()}</title><rect width="{side}" height="{side}" fill="#efe3c6"/>',
    ]
    for number, row, column, piece in _cells(board):
        fill = "#8fa955" if number in marked else "#5d8563"
        parts.append(
            f'<g transform="translate({column * _CELL} {row * _CELL})">'
            f'<rect width="{_CELL}" height="{_CELL}" fill="{fill}"/>'
            f'<text x="1.5" y="8.5" font-size="8" fill="#fff">{number}</text>'
        )
        if piece:
            body, rim = ("#26221f", "#000") if piece > 0 else ("#faf6ec", "#8a8272")
            parts.append(f'<circle cx="23" cy="23" r="16" fill="{body}" stroke="{rim}"/>')
        if abs(piece) == 2:
            parts.append('<path d="M15 29l-2-11 6 4 4-7 4 7 6-4-2 11z" fill="#d9a521"/>')
        parts.append("</g>")
    return "".join(parts) + "</svg>"
