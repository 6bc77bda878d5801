"""Checkers written the plain way, on rows and columns. It shares nothing with kingme."""

from collections import defaultdict, deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Checkers:
    """A position is (side, cells): side is "b" or "w", and cells has one of ".bBwW" a square."""

    size: int = 8
    rows: int = 3
    kings: bool = True
    forced_capture: bool = True

    @classmethod
    def like(cls, rules):
        return cls(rules.size, rules.rows, rules.kings, rules.forced_capture)

    def start(self):
        men = self.rows * self.size // 2
        return "b", "b" * men + "." * (self.size**2 // 2 - 2 * men) + "w" * men

    def place(self, square):
        row, nth = divmod(square, self.size // 2)
        return row, 2 * nth + (row + 1) % 2

    def square(self, row, column):
        if 0 <= row < self.size and 0 <= column < self.size:
            return row * self.size // 2 + column // 2
        return None

    def directions(self, piece):
        forward = {"b": [1], "w": [-1]}.get(piece, [1, -1])
        return [(down, across) for down in forward for across in (-1, 1)]

    def jumps(self, cells, piece, path, taken):
        row, column = self.place(path[-1])
        finished = True
        for down, across in self.directions(piece):
            over = self.square(row + down, column + across)
            to = self.square(row + 2 * down, column + 2 * across)
            if to is None or over in taken or cells[over].lower() in (".", piece.lower()):
                continue
            if cells[to] == "." or to == path[0]:
                finished = False
                yield from self.jumps(cells, piece, [*path, to], [*taken, over])
        if finished and taken:
            yield path, taken

    def captures(self, side, cells):
        own = [i for i, piece in enumerate(cells) if piece.lower() == side]
        return [jump for i in own for jump in self.jumps(cells, cells[i], [i], [])]

    def moves(self, position):
        """Each move in PDN, and the position after it."""
        side, cells = position
        found = self.captures(side, cells)
        if not (found and self.forced_capture):
            for i, piece in enumerate(cells):
                for down, across in self.directions(piece) if piece.lower() == side else ():
                    row, column = self.place(i)
                    to = self.square(row + down, column + across)
                    if to is not None and cells[to] == ".":
                        found.append(([i, to], []))
        moves = {}
        for path, taken in found:
            after, piece = list(cells), cells[path[0]]
            for i in [path[0], *taken]:
                after[i] = "."
            far_row = self.place(path[-1])[0] == (self.size - 1 if side == "b" else 0)
            after[path[-1]] = piece.upper() if far_row and self.kings else piece
            text = ("x" if taken else "-").join(str(i + 1) for i in path)
            moves[text] = "w" if side == "b" else "b", "".join(after)
        return moves

    def features(self, position):
        cells = position[1]
        threatened = [
            {i for _, taken in self.captures(side, cells) for i in taken} for side in "bw"
        ]
        counts = cells.lower().count("b"), cells.lower().count("w"), *map(cells.count, "BW")
        return (*counts, *map(len, threatened))

    def fen(self, position):
        side, cells = position
        whites, blacks = (
            ",".join("K" * p.isupper() + str(i + 1) for i, p in enumerate(cells) if p.lower() == c)
            for c in "wb"
        )
        return f"{side.upper()}:W{whites}:B{blacks}"

    def is_drawn(self, history):
        """By the third repetition, or by 80 plies with no capture and no man moved."""
        men = [
            (cells.replace("B", ".").replace("W", "."), cells.count("."))
            for _, cells in history[-81:]
        ]
        return history.count(history[-1]) >= 3 or (len(men) == 81 and len(set(men)) == 1)

    def minimax(self, history, depth, estimate):
        """From Black's side. A win is worth 1e9, less a million for each ply that it takes."""
        position, moves = history[-1], self.moves(history[-1])
        if not moves:
            return -1e9 if position[0] == "b" else 1e9
        if self.is_drawn(history):
            return 0
        if depth == 0:
            return estimate(position)
        best = (max if position[0] == "b" else min)(
            self.minimax([*history, after], depth - 1, estimate) for after in moves.values()
        )
        return best - 1e6 * (best > 1e8) + 1e6 * (best < -1e8)

    def solve(self):
        """The plies to the end from each reachable position, or None for a draw."""
        parents, left, queue = defaultdict(list), {}, [self.start()]
        while queue:
            if (position := queue.pop()) not in left:
                children = list(self.moves(position).values())
                left[position] = len(children)
                queue += children
                for child in children:
                    parents[child].append(position)
        plies = {position: 0 for position, count in left.items() if count == 0}
        settled = deque(plies)
        while settled:
            child = settled.popleft()
            for parent in parents[child]:
                left[parent] -= 1
                if parent not in plies and (plies[child] % 2 == 0 or left[parent] == 0):
                    plies[parent] = plies[child] + 1
                    settled.append(parent)
        return {position: plies.get(position) for position in left}
