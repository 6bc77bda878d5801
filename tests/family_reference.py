"""The draughts family written the plain way, from the rules. It shares nothing with kingme."""

from dataclasses import dataclass
from itertools import count, takewhile

from reference import Checkers

SHORT_KINGS = ("english", "italian")
FORWARD_CAPTURES = ("english", "italian", "spanish")
MIRRORED = ("italian", "spanish")
# In moves by each side.
NO_PROGRESS = {
    "english": 40,
    "italian": 40,
    "international": 25,
    "russian": 15,
    "brazilian": 15,
    "pool": 30,
    "spanish": 20,
}


@dataclass(frozen=True)
class Draughts(Checkers):
    variant: str = "english"
    giveaway: bool = False

    @classmethod
    def like(cls, rules):
        options = rules.size, rules.rows, rules.kings, rules.forced_capture
        return cls(*options, rules.variant, rules.giveaway)

    def start(self):
        return "b" if self.variant == "english" else "w", super().start()[1]

    def place(self, square):
        row, nth = divmod(square, self.size // 2)
        return row, 2 * nth + (row % 2 if self.variant in MIRRORED else (row + 1) % 2)

    def line(self, square, down, across):
        """The squares from here to the edge."""
        row, column = self.place(square)
        ahead = (self.square(row + n * down, column + n * across) for n in count(1))
        return list(takewhile(lambda square: square is not None, ahead))

    def flies(self, piece):
        return piece.isupper() and self.variant not in SHORT_KINGS

    def reach(self, cells, piece, line):
        """The squares at the start of the line on which the piece can stop."""
        empty = list(takewhile(lambda square: cells[square] == ".", line))
        return empty if self.flies(piece) else empty[:1]

    def arrives(self, piece, square):
        far_row = self.size - 1 if piece.lower() == "b" else 0
        return piece.upper() if self.kings and self.place(square)[0] == far_row else piece

    def routes(self, cells, piece, path, taken):
        """Each way to go on capturing, and what the piece then is. It is off the board.

        A king that goes straight on has one route, which lands just behind the piece it took.
        """
        found = []
        for way in self.directions(piece if self.variant in FORWARD_CAPTURES else piece.upper()):
            line = self.line(path[-1], *way)
            if taken and path[-1] in self.line(taken[-1], *way)[1:]:
                continue
            if self.flies(piece):
                line = line[len(self.reach(cells, piece, line)) :]
            if not line or line[0] in taken or cells[line[0]].lower() in (".", piece.lower()):
                continue
            if self.variant == "italian" and piece.islower() and cells[line[0]].isupper():
                continue
            ends, longer = [], []
            for to in self.reach(cells, piece, line[1:]):
                now = self.arrives(piece, to) if self.variant == "russian" else piece
                ends.append(route := (now, [*path, to], [*taken, line[0]]))
                longer += self.routes(cells, *route)
            found += longer or ends
        return found

    def legal_captures(self, side, cells):
        def rank(route):
            _, path, taken = route
            kings = [cells[i].isupper() for i in taken]
            return {
                "international": len(taken),
                "brazilian": len(taken),
                "spanish": (len(taken), sum(kings)),
                "italian": (len(taken), cells[path[0]].isupper(), sum(kings), kings),
            }.get(self.variant, 0)

        routes = [
            route
            for i, piece in enumerate(cells)
            if piece.lower() == side
            for route in self.routes(f"{cells[:i]}.{cells[i + 1 :]}", piece, [i], [])
        ]
        best = max(map(rank, routes), default=None)
        return [route for route in routes if rank(route) == best]

    def captures(self, side, cells):
        return [(path, taken) for _, path, taken in self.legal_captures(side, cells)]

    def choices(self, side, cells):
        found = self.legal_captures(side, cells)
        if found and self.forced_capture:
            return found
        return found + [
            (piece, [i, to], [])
            for i, piece in enumerate(cells)
            if piece.lower() == side
            for way in self.directions(piece)
            for to in self.reach(cells, piece, self.line(i, *way))
        ]

    def moves(self, position):
        side, cells = position
        moves = {}
        for piece, path, taken in self.choices(side, cells):
            after = ["." if i == path[0] or i in taken else here for i, here in enumerate(cells)]
            after[path[-1]] = self.arrives(piece, path[-1])
            text = ("x" if taken else "-").join(str(i + 1) for i in path)
            moves[text] = "w" if side == "b" else "b", "".join(after)
        return moves

    def ending(self, cells):
        """The kind of ending, if it must be won in time, and the moves that it may take."""
        weak, strong = sorted(([p for p in cells if p.lower() == c] for c in "bw"), key=len)
        if "B" not in cells or "W" not in cells:
            return None
        lone, all_kings = len(weak) == 1, all(map(str.isupper, strong))
        russian = self.variant in ("russian", "brazilian")
        if lone and len(strong) <= 2 and (russian or self.variant == "international"):
            return "one or two", 5
        if lone and len(strong) == 3 and self.variant == "international":
            return "three", 16
        if lone and len(strong) >= 3 and all_kings and (russian or self.variant == "pool"):
            return "kings", 15 if russian else 13
        if russian and 4 <= len(weak + strong) <= 7:
            return sorted(cells), 30 if len(weak + strong) <= 5 else 60
        return None

    def draws(self, history):
        """Each rule by which the game is drawn."""

        def stands(moves, aspect):
            recent = history[-2 * moves - 1 :]
            last = aspect(recent[-1][1])
            return len(recent) > 2 * moves and all(aspect(cells) == last for _, cells in recent)

        def progress(cells):
            return cells.replace("B", ".").replace("W", "."), cells.count(".")

        ending = self.ending(history[-1][1])
        rules = {
            "repetition": history.count(history[-1]) >= 3,
            "no progress": stands(NO_PROGRESS[self.variant], progress),
            "few pieces": ending and stands(ending[1], self.ending),
        }
        return [reason for reason, applies in rules.items() if applies]

    def winner(self, side):
        """Who wins if this side has no move."""
        return "black" if (side == "b") == self.giveaway else "white"

    def solve(self):
        """The winner and the plies to the end of each reachable position: None for a draw."""
        children, queue = {}, [self.start()]
        while queue:
            if (position := queue.pop()) not in children:
                children[position] = list(self.moves(position).values())
                queue += children[position]
        known = {}
        for plies in count():
            new = {}
            for position in children.keys() - known.keys():
                mover = "black" if position[0] == "b" else "white"
                winners = [known.get(child, [None])[0] for child in children[position]]
                if not winners:
                    new[position] = self.winner(position[0]), 0
                elif mover in winners:
                    new[position] = mover, plies
                elif None not in winners:
                    new[position] = winners[0], plies
            if not new:
                break
            known |= new
        return {position: known.get(position, (None, None)) for position in children}
