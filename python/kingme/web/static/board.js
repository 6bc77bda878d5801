// Draws the board, and turns clicks, drags and keys into moves.
import { make } from "./shared.js";

const NAMES = { 0: "empty", 1: "black man", 2: "black king", "-1": "white man", "-2": "white king" };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const DRAG_PIXELS = 6;

export const squaresOf = (move) => move.split(/[-x]/).map(Number);

export class BoardView {
  #cells = [];
  #path = []; // the squares of the move that is being made
  #drag = null;

  constructor(element, onMove) {
    Object.assign(this, { element, onMove, size: 0, flipped: true, legal: [], last: [], hint: [] });
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#carry(event));
    element.addEventListener("pointerup", (event) => this.#drop(event));
    element.addEventListener("pointercancel", () => this.#drop(null));
    element.addEventListener("keydown", (event) => this.#key(event));
  }

  // `places` has each square's row and column. `legal` is empty when it is not the user's turn.
  show(places, squares, legal, last, slide) {
    Object.assign(this, { places, squares, legal, last, hint: [] });
    this.#path = [];
    if (squares.length !== this.#cells.length) {
      this.size = Math.sqrt(2 * squares.length);
      this.#cells = squares.map((_, i) => make("button", { className: "square", tabIndex: i ? -1 : 0 }));
      this.#cells.forEach((cell, i) => (cell.dataset.square = i + 1));
      this.element.style.setProperty("--size", this.size);
      this.element.replaceChildren(...this.#cells);
    }
    this.draw();
    if (slide) this.#slide(last);
  }

  // Row and column on the screen. Flipped, Black's side is at the bottom.
  #place(square) {
    return this.places[square - 1].map((line) => (this.flipped ? this.size - 1 - line : line));
  }

  #candidates() {
    return this.legal.filter((move) => this.#path.every((square, i) => move.squares[i] === square));
  }

  #isBetween(square, ...ends) {
    const [[row, column], [r0, c0], [r1, c1]] = [square, ...ends].map((each) => this.places[each - 1]);
    return (row - r0) * (row - r1) < 0 && (row - r0) * (c1 - c0) === (column - c0) * (r1 - r0);
  }

  // Jumped pieces stay on the board, and in the way, until the move ends.
  #isJumped(square) {
    return this.#path.slice(1).some((landing, i) => this.#isBetween(square, this.#path[i], landing));
  }

  // Where a flying king captures straight on, its route names only the nearest landing.
  #landingFor(square) {
    const at = this.#path.length;
    const passes = ({ squares, captures }) =>
      at > 0 &&
      at + 1 < squares.length &&
      this.#isBetween(squares[at], squares[at - 1], squares[at + 1]) &&
      captures.some((taken) => this.#isBetween(square, squares[at], taken) && this.#isBetween(taken, square, squares[at + 1]));
    const candidates = this.#candidates();
    const move = candidates.find(({ squares }) => squares[at] === square) ?? candidates.find(passes);
    return move?.squares[at];
  }

  draw() {
    const path = this.#path;
    this.#cells.forEach((cell, i) => {
      const square = i + 1;
      // In the middle of a jump, the piece stands on its latest landing.
      const holds = square === path.at(-1) ? this.squares[path[0] - 1] : square === path[0] ? 0 : this.squares[i];
      const [row, column] = this.#place(square);
      cell.style.gridArea = `${row + 1} / ${column + 1}`;
      cell.ariaLabel = `${square}, ${NAMES[holds]}`;
      cell.classList.toggle("movable", square === path.at(-1) || this.legal.some((move) => move.squares[0] === square));
      cell.classList.toggle("target", path.length > 0 && Boolean(this.#landingFor(square)));
      cell.classList.toggle("chosen", path.includes(square));
      cell.classList.toggle("jumped", !path.includes(square) && this.#isJumped(square));
      cell.classList.toggle("last", this.last.includes(square));
      cell.classList.toggle("hinted", this.hint.includes(square));
      cell.replaceChildren(...(holds ? [make("span", { className: `piece ${NAMES[holds]}` })] : []));
    });
  }

  #slide(route) {
    const piece = this.#cells[route.at(-1) - 1].firstChild;
    if (!piece || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const width = this.element.clientWidth / this.size;
    const [endRow, endColumn] = this.#place(route.at(-1));
    const frames = route.map((square) => {
      const [row, column] = this.#place(square);
      return { zIndex: 2, translate: `${(column - endColumn) * width}px ${(row - endRow) * width}px` };
    });
    piece.animate(frames, 200 * (route.length - 1));
  }

  // A square is the next landing, or the end of moves that all take the same pieces, or a new piece to move.
  #choose(square) {
    const length = this.#path.length;
    const landing = this.#landingFor(square);
    const endsHere = this.#candidates().filter((move) => move.squares.at(-1) === square);
    if (landing) {
      this.#path.push(landing);
    } else if (length && square !== this.#path[0] && new Set(endsHere.map((move) => `${move.captures}`)).size === 1) {
      this.#path = [...endsHere[0].squares];
    } else if (square !== this.#path.at(-1)) {
      this.#path = this.legal.some((move) => move.squares[0] === square) ? [square] : [];
    }
    const whole = this.#candidates().find((move) => move.squares.length === this.#path.length);
    if (whole) this.legal = [];
    this.draw();
    if (whole) this.onMove(whole.text);
  }

  #press(event) {
    const square = Number(event.target.dataset.square);
    if (!square || event.button !== 0) return;
    this.#choose(square);
    if (this.legal.length && square === this.#path.at(-1)) {
      this.#drag = { square, x: event.clientX, y: event.clientY };
      this.element.setPointerCapture(event.pointerId);
    }
  }

  #carry(event) {
    const piece = this.#drag && this.#cells[this.#drag.square - 1].firstChild;
    if (!piece) return;
    const [across, down] = [event.clientX - this.#drag.x, event.clientY - this.#drag.y];
    if (Math.hypot(across, down) > DRAG_PIXELS) {
      piece.classList.add("lifted");
      piece.style.translate = `${across}px ${down}px`;
    }
  }

  #drop(event) {
    if (!this.#drag) return;
    const square = event && Number(document.elementFromPoint(event.clientX, event.clientY)?.dataset.square);
    const moved = square && square !== this.#drag.square;
    this.#drag = null;
    moved ? this.#choose(square) : this.draw();
  }

  #key(event) {
    const square = Number(event.target.dataset.square);
    if (event.key in ARROWS) {
      const [row, column] = this.#place(square);
      const [down, across] = ARROWS[event.key];
      // Up and down zigzag, since only the dark squares are played on.
      const wanted = down ? [row + down, column ^ 1] : [row, column + 2 * across];
      const cell = this.#cells.find((_, i) => `${this.#place(i + 1)}` === `${wanted}`);
      if (cell) [event.target.tabIndex, cell.tabIndex] = [-1, 0];
      cell?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(square);
    } else if (event.key === "Escape") {
      this.#path = [];
      this.draw();
    } else {
      return;
    }
    event.preventDefault();
  }
}
