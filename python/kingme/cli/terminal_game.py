"""A game in the terminal."""

import sys
from collections.abc import Callable

import click

from kingme import Board, Move, diagram, pdn
from kingme.cli.common import printable

_HELP = "Type a move such as {}, or: moves, hint, undo, fen, pdn, quit."
type Chooser = Callable[[Board], Move]


def play_in_terminal(board: Board, colour: str, opponent: Chooser, adviser: Chooser) -> None:
    usage = _HELP.format(min(board.legal_moves or Board(rules=board.rules).legal_moves))
    if board.rules.giveaway:
        usage += "\nThis is giveaway: the side with no move wins."
    flipped = colour == "black"
    answers: dict[str, Callable[[], object]] = {
        "moves": lambda: " ".join(map(str, sorted(board.legal_moves))),
        "hint": lambda: f"Try {adviser(board)}.",
        "undo": lambda: _undo(board),
        "fen": board.fen,
        "pdn": lambda: pdn.dumps(board),
        "help": lambda: usage,
        "": lambda: usage,
    }
    click.echo(usage)
    shown = None
    while board.outcome() is None:
        if board.turn != colour:
            board.push(move := opponent(board))
            click.echo(f"kingme plays {move}")
            continue
        if shown != board.fen():
            shown = board.fen()
            click.echo(f"\n{diagram.text(board, flipped)}")
        click.echo("> ", nl=False)
        if not (line := sys.stdin.readline(2000)) or (text := line.strip().lower()) == "quit":
            return
        try:
            click.echo(answers[text]()) if text in answers else board.push(text)
        except ValueError as error:
            click.echo(printable(str(error)))
    click.echo(f"\n{diagram.text(board, flipped)}\n\n{pdn.dumps(board)}")


def _undo(board: Board) -> str:
    if len(board.moves) < 2:
        return "There is no move of yours to take back."
    board.pop()
    return f"Took back {board.pop()}."
