"""A game in the terminal."""

import sys
from collections.abc import Callable

import click

from kingme import Board, Move, pdn
from kingme.cli.common import printable

_HELP = "Type a move such as 11-15, or: moves, hint, undo, fen, pdn, quit."
type Chooser = Callable[[Board], Move]


def play_in_terminal(board: Board, colour: str, opponent: Chooser, adviser: Chooser) -> None:
    answers: dict[str, Callable[[], object]] = {
        "moves": lambda: " ".join(map(str, sorted(board.legal_moves))),
        "hint": lambda: f"Try {adviser(board)}.",
        "undo": lambda: _undo(board),
        "fen": board.fen,
        "pdn": lambda: pdn.dumps(board),
        "help": lambda: _HELP,
        "": lambda: _HELP,
    }
    click.echo(_HELP)
    shown = None
    while board.outcome() is None:
        if board.turn != colour:
            board.push(move := opponent(board))
            click.echo(f"kingme plays {move}")
            continue
        if shown != board.fen():
            shown = board.fen()
            click.echo(f"\n{board}")
        click.echo("> ", nl=False)
        if not (line := sys.stdin.readline(2000)) or (text := line.strip().lower()) == "quit":
            return
        try:
            click.echo(answers[text]()) if text in answers else board.push(text)
        except ValueError as error:
            click.echo(printable(str(error)))
    click.echo(f"\n{board}\n\n{pdn.dumps(board)}")


def _undo(board: Board) -> str:
    if len(board.moves) < 2:
        return "There is no move of yours to take back."
    board.pop()
    return f"Took back {board.pop()}."
