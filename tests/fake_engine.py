"""A Hub engine that goes wrong in the way that its argument names, when it has White."""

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
            sys.exit(1)
        time.sleep(60 if fault == "hang" else 0)
        move = "1-8" if fault == "illegal" else protocol.format_move(board.legal_moves[0])
        print(f"info nothing\ndone move={move}", flush=True)
    elif answer := {"hub": "wait", "init": "ready", "ping": "pong"}.get(command):
        print(answer, flush=True)
