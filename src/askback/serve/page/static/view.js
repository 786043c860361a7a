// Draws the conversation and the belief. Whatever callers or the data say goes in as text.

const HYPOTHESES_SHOWN = 3;

export const $ = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const label = (name) => name.replaceAll("_", " ");

export function scrollToEnd() {
  $("scroller").scrollTop = $("scroller").scrollHeight;
}

function addLine(className, ...children) {
  const line = make("li", className, ...children);
  $("log").append(line);
  scrollToEnd();
  return line;
}

function bubble(speaker, text, language) {
  const words = make("span", "words", text);
  words.lang = language;
  return make("p", "said", make("span", "unseen", `${speaker}: `), words);
}

export function clear() {
  $("log").replaceChildren();
  showBelief({});
  $("why").textContent = $("acts").textContent = "";
}

export const addCaller = (text, language) => addLine("caller", bubble("You", text, language));

/** `typed` is what was really said, where that is known; otherwise the best guess stands for it. */
export function showHeard(line, hypotheses, typed) {
  const best = hypotheses[0]?.text || "(silence)";
  if (typed === undefined) line.querySelector(".words").textContent = best;
  const cells = hypotheses.slice(0, HYPOTHESES_SHOWN).flatMap(({ text, confidence }, rank) => [
    make("span", "", rank ? "or" : "heard"),
    make("span", "", text || "(silence)"),
    make("span", "", confidence === null ? "" : percent(confidence)),
  ]);
  const wrong = typed !== undefined && best !== typed;
  if (cells.length) line.append(make("div", wrong ? "heard wrong" : "heard", ...cells));
  return `Heard: ${best}.`;
}

export function showAnswer(answer, language, greeting) {
  const table = answer.results.length ? [resultsTable(answer.results)] : [];
  addLine("agent", bubble("Agent", answer.text, language), ...table);
  if (answer.ended) addLine("note quiet", "The conversation has ended. Say more to begin another.");
  $("why").textContent = greeting ? "The conversation has just begun." : `${answer.why}.`;
  $("acts").textContent = answer.acts;
  showBelief(answer.slots);
}

export function announce(text, language, heard = "") {
  const reply = make("span", "", text);
  reply.lang = language;
  $("announcer").replaceChildren(`${heard} `, reply);
}

function showBelief(slots) {
  const entries = Object.entries(slots).flatMap(([name, slot]) => [
    make("dt", "", label(name)),
    ...[slot, ...slot.alternatives].map(bar),
  ]);
  $("belief").replaceChildren(...entries);
  $("no-belief").hidden = entries.length > 0;
}

function bar({ value, probability }) {
  const fill = make("span");
  fill.style.width = `${probability * 100}%`;
  const figure = make("span", "", percent(probability));
  return make("dd", "", make("span", "", value), figure, make("span", "bar", fill));
}

function resultsTable(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((name) =>
    rows.some((row) => cell(row[name])),
  );
  const head = make("tr", "", ...columns.map((name) => make("th", "", label(name))));
  const body = rows.map((row) => make("tr", "", ...columns.map((c) => make("td", "", cell(row[c])))));
  const frame = make("div", "results", make("table", "", make("thead", "", head), make("tbody", "", ...body)));
  // It may scroll sideways, which a keyboard can do only if it can get there.
  frame.tabIndex = 0;
  frame.setAttribute("role", "group");
  frame.setAttribute("aria-label", "Results");
  return frame;
}

function cell(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(cell).join(typeof value[0] === "object" ? "\n" : ", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value).map(([name, part]) => `${label(name)} ${cell(part)}`).join(", ");
}
