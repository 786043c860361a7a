// Gathers one utterance from frames of samples, tells when it is over, and writes it as WAV.

const END_AFTER = 1.0; // Seconds of quiet after speech,
const GIVE_UP_AFTER = 8; // or without any.
const LONGEST = 20;
const SHORTEST = 0.12; // A click is not speech.
const MARGIN = 0.5; // Kept before the speech.
const FAINTEST = 0.008; // Speech is this loud,
const ABOVE_ROOM = 3; // and this many times louder than the room,
const ROOM_MEMORY = 2; // which is the quietest frame of these last seconds.

export class Utterance {
  level = 0;
  #frames = [];
  #levels = [];
  #firstLoud = null;
  #seconds = 0;
  #spoken = 0;
  #quiet = 0;

  constructor(rate) {
    this.rate = rate;
  }

  add(frame) {
    const step = frame.length / this.rate;
    this.level = Math.sqrt(frame.reduce((sum, sample) => sum + sample * sample, 0) / frame.length);
    this.#frames.push(frame);
    if (this.level > 0) this.#levels.push(this.level); // A microphone starts with zeros.
    this.#seconds += step;
    const room = Math.min(...this.#levels.slice(-Math.ceil(ROOM_MEMORY / step)));
    if (this.level > Math.max(FAINTEST, ABOVE_ROOM * room)) {
      this.#firstLoud ??= this.#seconds;
      this.#spoken += step;
      this.#quiet = 0;
    } else {
      this.#quiet += step;
    }
  }

  get hasSpeech() {
    return this.#spoken >= SHORTEST;
  }

  get over() {
    return this.#seconds >= LONGEST || this.#quiet >= (this.hasSpeech ? END_AFTER : GIVE_UP_AFTER);
  }

  get empty() {
    return this.#frames.length === 0;
  }

  /** 16-bit, one channel. */
  wav() {
    const start = Math.floor(Math.max((this.#firstLoud ?? 0) - MARGIN, 0) * this.rate);
    const samples = this.#frames.flatMap((frame) => Array.from(frame)).slice(start);
    const size = 2 * samples.length;
    const file = new DataView(new ArrayBuffer(44 + size));
    const tags = { 0: "RIFF", 8: "WAVE", 12: "fmt ", 36: "data" };
    const longs = { 4: 36 + size, 16: 16, 24: this.rate, 28: 2 * this.rate, 40: size };
    const shorts = { 20: 1, 22: 1, 32: 2, 34: 16 };
    for (const [at, tag] of Object.entries(tags)) {
      new Uint8Array(file.buffer).set(new TextEncoder().encode(tag), +at);
    }
    for (const [at, value] of Object.entries(longs)) file.setUint32(+at, value, true);
    for (const [at, value] of Object.entries(shorts)) file.setUint16(+at, value, true);
    samples.forEach((sample, n) => {
      file.setInt16(44 + 2 * n, Math.max(-1, Math.min(1, sample)) * 32767, true);
    });
    return file.buffer;
  }
}
