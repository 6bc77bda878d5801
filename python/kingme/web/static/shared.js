// Helpers for the page. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export async function call(name, body = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("kingme does not answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function complain(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

export const signed = (number) => (number > 0 ? "+" : "") + number.toFixed(1);

// Named numbers as bars on either side of zero.
export function drawBars(container, pairs) {
  const largest = Math.max(1e-9, ...pairs.map(([, number]) => Math.abs(number)));
  container.replaceChildren(
    ...pairs.flatMap(([name, number]) => {
      const bar = make("div", { className: number < 0 ? "negative" : "" });
      bar.style.width = `${(50 * Math.abs(number)) / largest}%`;
      bar.style[number < 0 ? "right" : "left"] = "50%";
      const track = make("div", { className: "track" }, bar);
      return [make("span", {}, name.replaceAll("_", " ")), track, make("output", {}, signed(number))];
    }),
  );
}
