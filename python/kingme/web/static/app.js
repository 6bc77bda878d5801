// The game that this page holds, and the controls that change it.
import { BoardView, squaresOf } from "./board.js";
import { train } from "./learn.js";
import { $, call, complain, make } from "./shared.js";
import { showWhy } from "./why.js";

const REPLY_MILLISECONDS = 250;
const WARNING_PLIES = 10; // how near a draw by rule must be for the page to count it down
const SMALL_SIZES = [6, 4];

let game; // rules, fen and moves; and for a loaded game its title, comments and source
let layout; // for its rules: the side that moves first, and the place of each square
let usualSizes; // by variant
let ply = 0; // how many of the moves are on the board
let position = null; // the server's view of that board, once it has come
let version = 0; // counts changes, so that answers about an older board are dropped
let learner = null;
let loaded = [];

const board = new BoardView($("board"), (move) => attempt(() => play(move, false)));
const current = () => ({ rules: game.rules, fen: game.fen, moves: game.moves.slice(0, ply) });
const sameRules = (a, b) => Object.keys(a).every((name) => a[name] === b[name]);
const isMine = (turn) => [turn, "both"].includes($("colour").value);
const capital = (word) => word[0].toUpperCase() + word.slice(1);

async function attempt(action) {
  complain("");
  try {
    await action();
  } catch (error) {
    complain(error.message);
  }
}

function statusOf({ turn, plies_left: left }) {
  const warning = left > 0 && left <= WARNING_PLIES ? `: a draw in ${left} ${left === 1 ? "ply" : "plies"}` : "";
  return `${capital(turn)} to move${warning}`;
}

async function refresh(slide = false) {
  const mine = ++version;
  position = null;
  $("board").ariaBusy = true;
  const goes_on = ply < game.moves.length; // a record may go on past a draw that nobody claimed
  const seen = await call("position", { game: current(), goes_on });
  if (mine !== version) return;
  position = seen;
  const replies = !seen.outcome && !isMine(seen.turn) && ply === game.moves.length;
  const last = ply ? squaresOf(game.moves[ply - 1]) : [];
  board.show(layout.places, seen.squares, isMine(seen.turn) ? seen.legal : [], last, slide);
  $("status").textContent = seen.outcome ?? (replies ? "kingme is thinking…" : statusOf(seen));
  $("board").ariaBusy = replies;
  showMoves();

  const question = { game: current(), model: $("model").value };
  const why = call("why", { ...question, goes_on }).then((answer) => mine === version && showWhy(answer));
  const pause = new Promise((resolve) => setTimeout(resolve, REPLY_MILLISECONDS));
  const reply = replies && Promise.all([call("move", { ...question, level: $("level").value }), pause]);
  await Promise.all([why, reply && reply.then(([{ move }]) => mine === version && play(move, true))]);
}

// A move that leaves the recorded game replaces the rest of it.
function play(move, slide) {
  if (move !== game.moves[ply] || $("colour").value !== "both") cut(ply, move);
  return goTo(ply + 1, slide);
}

function cut(length, ...more) {
  game.moves = [...game.moves.slice(0, length), ...more];
  game.comments = Object.fromEntries(Object.entries(game.comments).filter(([at]) => at <= length));
}

function goTo(wanted, slide = false) {
  ply = Math.max(0, Math.min(wanted, game.moves.length));
  return refresh(slide);
}

function showMoves() {
  const cells = [];
  game.moves.forEach((move, i) => {
    if (i % 2 === 0) cells.push(make("span", {}, `${i / 2 + 1}.`));
    cells.push(make("button", { ariaCurrent: i + 1 === ply, onclick: () => attempt(() => goTo(i + 1)) }, move));
  });
  $("moves").replaceChildren(...cells);
  $("moves").scrollTop = ($("moves").querySelector("[aria-current=true]")?.offsetTop ?? 0) - 120;
  $("title").textContent = game.title ?? "Moves";
  $("comment").textContent = game.comments[ply] ?? "";
  $("first").disabled = $("back").disabled = $("undo").disabled = ply === 0;
  $("last").disabled = $("forward").disabled = ply === game.moves.length;
  $("hint").disabled = Boolean(position.outcome);
}

function offer(select, options, wanted) {
  select.replaceChildren(...options.map(([value, text]) => make("option", { value }, text)));
  if (options.some(([value]) => value === wanted)) select.value = wanted;
}

function flip(flipped) {
  board.flipped = flipped;
  $("bar").classList.toggle("flipped", flipped);
  board.draw();
}

function faceThePlayer() {
  flip(($("colour").value === "both" ? layout.first : $("colour").value) === "black");
}

function showRules({ variant, giveaway, size, kings, forced_capture: forced }) {
  const sizes = new Set([usualSizes.get(variant), size, ...SMALL_SIZES].sort((a, b) => b - a));
  offer($("size"), [...sizes].map((side) => [side, `${side} × ${side}`]), size);
  $("variant").value = variant;
  [$("giveaway").checked, $("kings").checked, $("forced").checked] = [giveaway, kings, forced];
}

async function begin(fresh, { model = $("model").value, level = $("level").value } = {}) {
  const mine = ++version;
  const { rules, first, places, example, models, levels } = await call("choices", { rules: fresh.rules });
  if (mine !== version) return;
  // Who had the first move keeps it, in a variant where the other colour starts.
  if (layout && layout.first !== first && $("colour").value !== "both") {
    $("colour").value = $("colour").value === layout.first ? first : layout.first;
  }
  [game, layout, ply] = [{ fen: null, moves: [], comments: {}, ...fresh, rules }, { first, places }, 0];
  showRules(rules);
  $("move").placeholder = example;
  const learners = learner && sameRules(learner.rules, rules) ? [[learner.name, "your learner"]] : [];
  offer($("model"), [...models.map((name) => [name, name]), ...learners], model);
  offer($("level"), levels.map((name) => [name, name]), levels.includes(level) ? level : "champion");
  faceThePlayer();
  await refresh();
}

function chosenRules() {
  const [variant, giveaway] = [$("variant").value, $("giveaway").checked];
  const chosen = Number($("size").value);
  const size = SMALL_SIZES.includes(chosen) || variant === game.rules.variant ? chosen : usualSizes.get(variant);
  const rows = size === game.rules.size ? game.rules.rows : size / 2 - 1;
  return { variant, giveaway, size, rows, kings: $("kings").checked, forced_capture: $("forced").checked };
}

function openTab(name) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const panel = $(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== name;
    tab.ariaSelected = !panel.hidden;
  }
}

async function load(text) {
  ({ games: loaded } = await call("load", { text, rules: game.rules }));
  offer($("loaded"), loaded.map(({ title }, i) => [i, `${i + 1}. ${title}`]));
  $("pick").hidden = loaded.length < 2;
  if (loaded.length === 1) openTab("game");
  await openLoaded();
}

async function openLoaded() {
  const chosen = loaded[$("loaded").value];
  if (chosen.errors.length && !chosen.moves.length) throw new Error(chosen.errors.join("; "));
  if (chosen.moves.length) $("colour").value = "both";
  await begin(chosen);
  complain(chosen.errors.join("; "));
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(ply - 1),
  forward: () => goTo(ply + 1, true),
  last: () => goTo(Infinity),
  flip: () => flip(!board.flipped),
  new: () => begin({ rules: chosenRules() }),
  load: () => load($("text").value),
  fen: () => ($("text").value = position.fen),
  undo() {
    if (!position) return;
    cut(Math.max(0, ply - (position.turn === $("colour").value ? 2 : 1)));
    return goTo(Infinity);
  },
  async hint() {
    const [mine, model] = [version, $("model").options[0].value];
    const { move } = await call("move", { game: current(), model, level: "expert" });
    if (mine !== version) return;
    board.hint = squaresOf(move);
    board.draw();
    $("status").textContent = `Hint: ${move}`;
  },
  async save() {
    const name = (side) => (isMine(side) ? "Player" : `kingme (${$("model").selectedOptions[0].text})`);
    const tags = { Black: name("black"), White: name("white") };
    const whole = { ...current(), moves: game.moves };
    const { pdn } = await call("save", { game: whole, tags, source: game.source ?? null });
    $("text").value = pdn;
    make("a", { href: URL.createObjectURL(new Blob([pdn])), download: "kingme.pdn" }).click();
  },
  train() {
    const { rules } = game;
    return train(rules, (name) => {
      learner = { name, rules };
      $("challenge").disabled = false;
    });
  },
  challenge() {
    if ($("colour").value === "both") $("colour").value = layout.first;
    openTab("game");
    return begin({ rules: learner.rules }, { model: learner.name });
  },
};

const changes = {
  variant: actions.new,
  giveaway: actions.new,
  size: actions.new,
  kings: actions.new,
  forced: actions.new,
  model: () => refresh(),
  loaded: openLoaded,
  open: async () => $("open").files[0] && load((await call("text", $("open").files[0])).text),
  colour() {
    faceThePlayer();
    return refresh();
  },
};

for (const [id, action] of Object.entries(actions)) $(id).onclick = () => attempt(action);
for (const [id, action] of Object.entries(changes)) $(id).onchange = () => attempt(action);
for (const tab of document.querySelectorAll("[role=tab]")) {
  tab.onclick = () => openTab(tab.getAttribute("aria-controls"));
}

$("typed").onsubmit = (event) => {
  event.preventDefault();
  attempt(async () => {
    if (!board.legal.length) throw new Error("It is not your move.");
    const mine = version;
    const typed = { ...current(), moves: [...current().moves, $("move").value] };
    const { last } = await call("position", { game: typed });
    $("move").value = "";
    if (mine === version) await play(last, true);
  });
};

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: actions.back, ArrowRight: actions.forward }[event.key];
  if (step && !event.target.closest("#board, input, select, textarea")) attempt(step);
});

attempt(async () => {
  const { rules, fen, colour, level, variants } = await call("setup");
  usualSizes = new Map(variants);
  offer($("variant"), variants.map(([name]) => [name, capital(name)]));
  $("colour").value = colour;
  await begin({ rules, fen }, { level });
});
