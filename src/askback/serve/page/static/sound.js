// The microphone and the speaker.

import { Utterance } from "./utterance.js";

const MICROPHONE_ERRORS = {
  NotAllowedError: "The browser does not let this page use the microphone. Allow it, or type.",
  NotFoundError: "There is no microphone.",
  NotReadableError: "The microphone cannot be opened; another program may have it.",
};

let context, worklet, playing;

/** Call it from a press: browsers let sound start only then. */
export function wake() {
  context ??= new AudioContext();
  context.resume();
}

export function hush() {
  playing?.stop();
  playing = undefined;
}

/** `wanted` is asked at the last moment, since the caller may have moved on. */
export async function play(wav, wanted) {
  const buffer = await context.decodeAudioData(wav);
  if (!wanted()) return;
  hush();
  playing = new AudioBufferSourceNode(context, { buffer });
  playing.connect(context.destination);
  playing.start();
}

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers give the microphone only to pages on HTTPS or localhost.");
  }
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  } catch (error) {
    throw new Error(MICROPHONE_ERRORS[error.name] ?? `The microphone failed: ${error.message}`);
  }
}

/** Until the caller falls silent or `signal` aborts. The microphone is open only meanwhile. */
export async function record(signal, onLevel) {
  const stream = await openMicrophone();
  const utterance = new Utterance(context.sampleRate);
  let source, capture;
  try {
    await (worklet ??= context.audioWorklet.addModule(new URL("capture.js", import.meta.url)));
    source = context.createMediaStreamSource(stream);
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    capture = new AudioWorkletNode(context, "capture", mono);
    source.connect(capture);
    await new Promise((done) => {
      if (signal.aborted) done();
      signal.addEventListener("abort", done);
      stream.getTracks()[0].addEventListener("ended", done);
      capture.port.onmessage = ({ data }) => {
        utterance.add(data);
        onLevel(utterance.level);
        if (utterance.over) done();
      };
    });
    return utterance;
  } finally {
    capture?.port.close();
    source?.disconnect();
    for (const track of stream.getTracks()) track.stop();
  }
}
