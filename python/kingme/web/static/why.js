// The value bar and the "why" panel.
import { $, drawBars, make, signed } from "./shared.js";

export function showWhy({ value, verdict, moves }) {
  $("bar").firstChild.style.height = `${50 + value / 2}%`;
  Object.assign($("bar"), { ariaValueNow: value.toFixed(0), title: verdict });
  $("verdict").textContent = verdict;

  const rows = moves.map(({ move, learned, exact }, i) => {
    const cells = [make("button", {}, move), signed(learned), exact ?? "not known"];
    return make("tr", { onclick: () => select(i) }, ...cells.map((cell) => make("td", {}, cell)));
  });
  function select(chosen) {
    rows.forEach((row, i) => (row.ariaCurrent = i === chosen));
    $("shares-title").textContent = moves.length ? `Shares of the value after ${moves[chosen].move}` : "";
    drawBars($("shares"), moves[chosen]?.shares ?? []);
  }
  $("reasons").replaceChildren(...rows);
  select(0);
}
