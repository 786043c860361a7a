// Joins the controls to the server. One turn is under way at a time.

import * as server from "./server.js";
import * as sound from "./sound.js";
import * as view from "./view.js";
import { $ } from "./view.js";

const FULL_LEVEL = 0.2;

let agent; // Its name and languages, once the server has told them.
let conversation;
let current; // The latest step. An answer to any other has been overtaken, and is dropped.
let busy = false;
let retry; // Runs the step that failed again.
let recording; // Aborting it ends the utterance.
let aloudChosen = false;
let recognising = "Recognising… The first time can take a while.";

const noise = () => $("noise").valueAsNumber / 100;
const decibels = () => -20 * Math.log10(noise());
const newTurn = () => ({ conversation, request_id: server.newId(), language: $("language").value });

function setBusy(status) {
  busy = status !== "";
  $("status").textContent = status;
  $("send").setAttribute("aria-disabled", busy); // `disabled` would take the focus away.
}

function showError(message, again) {
  retry = again;
  $("trouble").hidden = !message;
  $("error").textContent = message ? message[0].toUpperCase() + message.slice(1) : "";
  $("retry").hidden = !again || !$("sign-in").hidden;
  view.scrollToLast();
}

function askForToken() {
  const refused = $("token").value !== "";
  $("sign-in").hidden = false;
  $("compose").hidden = true;
  $("token").value = "";
  $("token").focus();
  return refused ? "The server refused that token." : "This server needs its token.";
}

/** Run `ask`, then `show` its answer. A retry sends the same request id, so nothing happens twice. */
async function step(status, ask, show, line) {
  const mine = (current = {});
  setBusy(status);
  sound.hush();
  showError("");
  line?.classList.remove("unsent");
  const outcome = await ask().then((answer) => ({ answer }), (error) => ({ error }));
  if (mine !== current) return;
  setBusy("");
  const { answer, error } = outcome;
  if (!error) return show(answer);
  line?.classList.add("unsent");
  const message = error.status === 401 ? askForToken() : error.message;
  showError(message, error.passing ? () => step(status, ask, show, line) : undefined);
}

function showReply(answer, { heard, greeting } = {}) {
  const { language } = answer;
  $("language").value = language; // The caller may have asked for another.
  view.showAnswer(answer, language, greeting);
  view.announce(answer.text, language, heard);
  readAloud();
}

async function readAloud() {
  const mine = current;
  const wanted = () => mine === current && $("aloud").checked && !busy;
  if (!wanted()) return;
  try {
    await sound.play(await server.replyAudio(conversation), wanted);
  } catch (error) {
    if (error.status === 501) $("aloud").checked = false;
    if (mine === current) showError(`The reply cannot be read aloud: ${error.message}`);
  }
}

function introduce(described) {
  agent = described;
  document.title = $("name").textContent = agent.name;
  const options = agent.languages.map((code) => new Option(languageName(code), code));
  $("language").replaceChildren(...options);
  $("language").value = agent.language;
  $("languages").hidden = options.length < 2;
  begin();
}

function languageName(code) {
  try {
    const name = new Intl.DisplayNames([code], { type: "language" }).of(code);
    return name[0].toUpperCase() + name.slice(1);
  } catch {
    return code;
  }
}

function begin() {
  if (!agent) return step("Connecting…", server.describeAgent, introduce);
  recording?.abort();
  conversation = server.newId();
  view.clear();
  const turn = newTurn();
  const greet = (answer) => showReply(answer, { greeting: true });
  return step("Connecting…", () => server.textTurn(turn), greet);
}

function type(text) {
  const turn = newTurn();
  const line = view.addCaller(text, turn.language);
  const garbling = { text, noise: noise(), language: turn.language };
  let hypotheses;
  const ask = async () => {
    if (!garbling.noise) return server.textTurn({ ...turn, text, typed: true });
    hypotheses ??= await server.mishear(garbling);
    return server.textTurn({ ...turn, hypotheses });
  };
  const show = (answer) => {
    const heard = hypotheses && view.showHeard(line, hypotheses, text);
    showReply(answer, { heard });
  };
  step("Thinking…", ask, show, line);
}

async function listen() {
  recording = new AbortController();
  $("speak").textContent = "Stop";
  $("speak").classList.add("listening");
  $("level").hidden = false;
  try {
    return await sound.record(recording.signal, (level) => {
      $("level").value = Math.sqrt(level / FULL_LEVEL);
      if (!recording.signal.aborted && $("status").textContent !== "Listening…") {
        $("status").textContent = "Listening…";
      }
    });
  } finally {
    recording = undefined;
    $("speak").textContent = "Speak";
    $("speak").classList.remove("listening");
    $("level").hidden = true;
  }
}

function sendSpeech(utterance) {
  if (utterance.empty) return showError("Nothing was recorded.");
  const turn = { ...newTurn(), ...(noise() ? { snr: decibels() } : {}) };
  const line = view.addCaller("(speech)", turn.language);
  const wav = utterance.wav();
  const show = (answer) => {
    recognising = "Recognising…";
    showReply(answer, { heard: view.showHeard(line, answer.heard) });
  };
  return step(recognising, () => server.audioTurn(turn, wav), show, line);
}

function describeNoise() {
  const share = `${$("noise").value}%`;
  $("amount").textContent = noise() ? share : "None";
  $("noise").setAttribute("aria-valuetext", $("amount").textContent);
  $("effect").textContent = noise()
    ? `About ${share} of typed turns are misheard. Speech gets hiss, ${Math.round(decibels())} dB below the voice.`
    : "Add some, and watch the agent grow careful.";
}

$("compose").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  if (!text || busy || !agent) return;
  $("text").value = "";
  type(text);
});

$("speak").addEventListener("click", () => {
  if (recording) return recording.abort();
  if (busy || !agent) return;
  sound.wake();
  if (!aloudChosen) $("aloud").checked = aloudChosen = true;
  step("Opening the microphone…", listen, sendSpeech);
});

$("aloud").addEventListener("change", () => {
  aloudChosen = true;
  if (!$("aloud").checked) return sound.hush();
  sound.wake();
  if (conversation) readAloud();
});

$("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  server.useToken($("token").value.trim());
  $("sign-in").hidden = true;
  $("compose").hidden = false;
  $("text").focus();
  (retry ?? begin)();
});

$("retry").addEventListener("click", () => {
  $("text").focus();
  retry();
});
$("restart").addEventListener("click", begin);
$("language").addEventListener("change", begin);
$("noise").addEventListener("input", describeNoise);

$("aloud").checked = false; // Some browsers restore it, but no sound may start before a press.
describeNoise();
begin();
if (matchMedia("(pointer: fine)").matches) $("text").focus();
