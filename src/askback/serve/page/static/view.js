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

/** To the end, unless that would hide the start of a long last line. */
export function scrollToLast() {
  $("scroller").scrollTop = $("log").lastElementChild?.offsetTop ?? 0;
}

function addLine(className, ...children) {
  const line = make("li", className, ...children);
  $("log").append(line);
  scrollToLast();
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
  addLine("agent", bubble("Agent", answer.text, language), ...answer.results.map(resultTable));
  if (answer.handover) {
    const { reason, values } = answer.handover;
    addLine("note quiet", "A person would now take the call, with this.", resultTable({ reason, ...values }));
  }
  if (answer.ended) addLine("note quiet", "The conversation has ended. Say more to begin another.");
  $("why").textContent = greeting ? "The conversation has just begun." : `${answer.why}.`;
  const pieces = answer.acts.match(/[^(,&]*[(,&]?/g);
  $("acts").replaceChildren(...pieces.flatMap((piece) => [piece, make("wbr")]));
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

/** A row of the table for each field, so that they can wrap and none is out of sight. */
function resultTable(result) {
  const known = Object.entries(result).filter(([, value]) => value !== null && value.length !== 0);
  const fields = known.map(([name, value]) => {
    const heading = make("th", "", label(name));
    heading.scope = "row";
    return make("tr", "", heading, make("td", "", cell(value)));
  });
  return make("table", "", make("tbody", "", ...fields));
}

function cell(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (!Array.isArray(value)) return resultTable(value);
  const parts = value.map(cell);
  if (!parts.some((part) => part instanceof Node)) return parts.join(", ");
  return make("details", "", make("summary", "", `Show ${parts.length}`), ...parts);
}
