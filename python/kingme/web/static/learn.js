// The "learn" panel: trains from zero, and draws the curve and the weights as they move.
import { $, call, drawBars } from "./shared.js";

const POLL_MILLISECONDS = 120;
const [LEFT, RIGHT, TOP, BOTTOM] = [34, 354, 20, 150];

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.textContent = text;
  return element;
}

function drawCurve(curve, games) {
  const lowest = Math.min(0.8, Math.floor(10 * Math.min(...curve.map((p) => p.optimal_rate))) / 10);
  const y = (rate) => BOTTOM - ((BOTTOM - TOP) * (rate - lowest)) / (1 - lowest);
  const grid = [];
  for (let tenths = 10; tenths >= Math.round(10 * lowest); tenths--) {
    const level = y(tenths / 10);
    grid.push(shape("line", { x1: LEFT, x2: RIGHT, y1: level, y2: level }));
    grid.push(shape("text", { x: LEFT - 4, y: level + 3, "text-anchor": "end" }, `${10 * tenths}%`));
  }
  const points = curve.map((p) => `${LEFT + ((RIGHT - LEFT) * p.games) / games},${y(p.optimal_rate)}`);
  $("curve").replaceChildren(
    ...grid,
    shape("text", { x: LEFT, y: 11 }, "Optimal moves at depth 1, where exact values are known"),
    shape("text", { x: RIGHT, y: BOTTOM + 15, "text-anchor": "end" }, `${games.toLocaleString()} games`),
    shape("polyline", { points: points.join(" ") }),
  );
}

// Calls onStart with the learner's name, and returns when it has finished.
export async function train(rules, onStart) {
  const games = Number($("games").value);
  $("train").disabled = true;
  try {
    const { name } = await call("learn", { rules, games, kind: $("kind").value });
    onStart(name);
    Object.assign($("stop"), { disabled: false, onclick: () => call("learning", { name, stop: true }) });
    for (let running = true; running; ) {
      const status = await call("learning", { name });
      if (status.error) throw new Error(status.error);
      const { games: played, optimal_rate: rate, rmse } = status.curve.at(-1);
      running = status.running;
      const figures = `${(100 * rate).toFixed(1)}% optimal moves, RMSE ${rmse.toFixed(1)}`;
      $("progress").textContent = `${running ? "Training" : "Trained"}: ${played.toLocaleString()} games, ${figures}`;
      drawCurve(status.curve, games);
      drawBars($("weights"), status.weights);
      $("learned").textContent = status.weights.length ? "" : status.text;
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  } finally {
    [$("train").disabled, $("stop").disabled] = [false, true];
  }
}
