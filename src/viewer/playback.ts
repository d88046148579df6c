// The current time, and the controls that change it.
import { differenceColor } from "./colors.ts";
import { getElement, setText } from "./dom.ts";
import type { Recording } from "./recording.ts";

const secondsPerUnit: Record<string, number | undefined> = { "": 1, ms: 1e-3, s: 1, min: 60, h: 3600, d: 86_400 };

/** Parses a number with an optional unit, such as "2.5" or "3 min". */
export function parseTime(text: string): number | undefined {
  const match = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(ms|s|min|h|d|)$/.exec(text.trim().toLowerCase());
  const unit = match ? secondsPerUnit[match[2]] : undefined;
  return match && unit ? Number(match[1]) * unit : undefined;
}

export class Playback {
  sample = 0;
  isPlaying = false;
  readonly #recording: Recording;
  readonly #requestRender: () => void;
  readonly #playButton = getElement("play", HTMLButtonElement);
  readonly #scrubber = getElement("scrubber", HTMLInputElement);
  readonly #timeInput = getElement("time", HTMLInputElement);
  readonly #speedMenu = getElement("speed", HTMLSelectElement);
  readonly #status = getElement("time-status");
  readonly #decimalCount: number;
  #time: number;
  #lastTimestamp = 0;
  #isEditingTime = false;

  constructor(recording: Recording, requestRender: () => void) {
    const { times, frames, lastSample, timeStep } = recording;
    this.#recording = recording;
    this.#requestRender = requestRender;
    this.#time = times[0];
    this.#decimalCount = Math.min(15, Math.max(timeStep >= 100 ? 0 : 3, Math.ceil(-Math.log10(timeStep))));

    for (const control of [this.#playButton, this.#scrubber, this.#timeInput, this.#speedMenu]) {
      control.disabled = lastSample === 0;
    }
    // Fixed widths keep the scrubber from resizing while it is dragged.
    this.#timeInput.style.width = `${Math.max(6, this.#formatTime(lastSample).length) + 3}ch`;
    getElement("frame").style.width = `${String(frames[lastSample]).length + 6}ch`;
    this.#scrubber.max = String(lastSample);
    this.#fillSpeedMenu();
    this.#drawDifferenceBand();
    this.#connectControls();
    this.setPlaying(false);
  }

  seek(sample: number): void {
    this.sample = Math.max(0, Math.min(this.#recording.lastSample, sample));
    this.#time = this.#recording.times[this.sample];
    this.setPlaying(false);
  }

  /** Seeks to the nearest sample, and says so if the page has none near `time`. */
  seekTime(time: number): void {
    const { times, timeStep, lastSample } = this.#recording;
    this.seek(this.#recording.findNearestSample(time));
    if (lastSample > 0 && Math.abs(this.#time - time) > timeStep) {
      this.#status.textContent = `The page has no frame at ${time} s. It covers ${times[0]} to ${times[lastSample]} s.`;
    }
  }

  setPlaying(isPlaying: boolean): void {
    const { lastSample } = this.#recording;
    this.isPlaying = isPlaying && lastSample > 0;
    this.#isEditingTime = false;
    this.#lastTimestamp = performance.now();
    this.#playButton.textContent = this.isPlaying ? "Pause" : "Play";
    this.#status.textContent = lastSample > 0 ? "" : "There is only one frame, so there is nothing to play.";
    this.#timeInput.ariaInvalid = null;
    this.#requestRender();
  }

  /** Advances the time if playing, and updates the controls. */
  update(): void {
    const recording = this.#recording;
    const { times, frames, lastSample, timeStep } = recording;
    if (this.isPlaying) {
      const now = performance.now();
      this.#time += ((now - this.#lastTimestamp) / 1000) * Number(this.#speedMenu.value);
      this.#lastTimestamp = now;
      if (this.#time > times[lastSample] + timeStep) this.#time = times[0];
      this.sample = recording.findSampleBefore(this.#time);
      if (recording.hasGapAfter(this.sample)) this.#time = times[this.sample + 1];
      this.#requestRender();
    }
    this.#scrubber.valueAsNumber = this.sample;
    const time = this.#formatTime(this.sample);
    this.#scrubber.ariaValueText = `${time} s`;
    if (!this.#isEditingTime && this.#timeInput.value !== time) this.#timeInput.value = time;
    setText(getElement("frame"), `frame ${frames[this.sample]}`);
  }

  #formatTime(sample: number): string {
    return this.#recording.times[sample].toFixed(this.#decimalCount);
  }

  #connectControls(): void {
    const input = this.#timeInput;
    this.#playButton.onclick = () => { this.setPlaying(!this.isPlaying); };
    this.#scrubber.oninput = () => { this.seek(this.#scrubber.valueAsNumber); };
    input.onfocus = () => {
      if (this.isPlaying) this.setPlaying(false);
      input.select();
    };
    input.oninput = () => { this.#isEditingTime = true; };
    input.onblur = () => {
      if (!this.#isEditingTime) return;
      const time = parseTime(input.value);
      if (time !== undefined) {
        this.seekTime(time);
        return;
      }
      input.ariaInvalid = "true";
      this.#status.textContent = `“${input.value}” is not a time. Enter a number such as 2.5 or 3 min.`;
    };
    input.onkeydown = ({ key }) => {
      if (key === "Escape") this.setPlaying(false);
      if (key === "Escape" || key === "Enter") input.blur();
    };
  }

  /** The default speed plays the whole recording in under two minutes. */
  #fillSpeedMenu(): void {
    const { timeStep, lastSample } = this.#recording;
    const defaultSpeed = 10 ** Math.max(0, Math.ceil(Math.log10((timeStep * lastSample) / 120)));
    const speeds = new Set([1, ...[0.1, 0.25, 0.5, 1, 2, 5, 10].map((factor) => factor * defaultSpeed)]);
    this.#speedMenu.replaceChildren(...[...speeds].sort((a, b) => a - b).map((speed) =>
      new Option(`${speed}×`, String(speed), false, speed === defaultSpeed)));
  }

  #drawDifferenceBand(): void {
    const { times, listedRows, scenario } = this.#recording;
    const band = getElement("difference-band", HTMLCanvasElement);
    [band.width, band.height] = [Math.min(times.length, 200), 1];
    const context = band.getContext("2d");
    if (!context || !scenario.comparison) return;
    context.fillStyle = differenceColor;
    const reportedTimes = new Set(scenario.comparison.lines.map((line) => line.time));
    times.forEach((time, sample) => {
      if (reportedTimes.has(time) || listedRows.some((row) => row.isPoseDifferent(sample))) {
        context.fillRect(Math.floor((sample * band.width) / times.length), 0, 1, 1);
      }
    });
  }
}
