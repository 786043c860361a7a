// Runs on the audio thread, and hands the page the microphone's samples in frames.

const FRAME = 1024;

registerProcessor("capture", class extends AudioWorkletProcessor {
  frame = new Float32Array(FRAME);
  filled = 0;
  begun = false;

  process([[samples]]) {
    if (!samples) return !this.begun; // Not connected yet, or no longer.
    this.begun = true;
    for (const sample of samples) {
      this.frame[this.filled++] = sample;
      if (this.filled === FRAME) {
        this.port.postMessage(this.frame.slice());
        this.filled = 0;
      }
    }
    return true;
  }
});
