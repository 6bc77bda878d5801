"""A Hub engine that goes wrong in the way that its argument names, when it has White."""

import re
import sys
import time

import kingme
from kingme.hub import protocol

for line in sys.stdin:
    command, arguments = protocol.parse_line(line)
    if command == "pos":
        board = protocol.parse_position(arguments["pos"], kingme.Rules(size=4))
        for move in arguments.get("moves", "").split():
            board.push(protocol.parse_move(move, board))
    elif command == "go":
        fault = sys.argv[1] if board.turn == "white" else None
        if fault == "crash":
            sys.exit("the book is missing")
        if fault == "error":
            print('error message="out of memory"', flush=True)
            continue
        time.sleep(60 if fault == "hang" else 0)
        move = (
            "1-8" if fault == "illegal" else protocol.format_move(board.legal_moves[0], board.rules)
        )
        print(f"info nothing\ndone move={move}", flush=True)
    elif command == "level" and not re.fullmatch(r"level [a-z-]+=[0-9.]+\s*", line):
        sys.exit(f"cannot read {line}")
    elif command == "hub":
        print('id name="Fake engine" version=2\nwait', flush=True)
    elif answer := {"init": "ready", "ping": "pong"}.get(command):
        print(answer, flush=True)
