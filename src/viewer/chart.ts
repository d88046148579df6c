// A small line chart of values against samples. Its horizontal axis matches the scrubber's.
import type { NumberArray } from "./array_store.ts";
import { createElement } from "./dom.ts";
import { computeRange, computeResolutions, estimateNoise, formatNumber, type Range } from "./number_format.ts";
import type { Recording } from "./recording.ts";

export interface Curve {
  name: string;
  color: string;
  /** The samples of each scene, or a single constant. The second scene's are dashed. */
  series: NumberArray[];
}

/** The size of the SVG coordinate system. */
const [chartWidth, chartHeight] = [600, 100];

function createSvgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Where several samples share a column, keeps their minimum and maximum. */
function formatPath(values: NumberArray, { low, high }: Range): string {
  const samples = values.length === 1 ? Float64Array.of(values[0], values[0]) : values;
  const stride = Math.ceil(samples.length / (2 * chartWidth));
  const points: string[] = [];
  for (let start = 0; start < samples.length; start += stride) {
    const column = computeRange(samples.subarray(start, start + stride));
    const x = (chartWidth * start) / (samples.length - 1);
    for (const value of new Set([column.low, column.high])) {
      const y = chartHeight * (high > low ? (high - value) / (high - low) : 0.5);
      points.push(`${x.toFixed(1)} ${y.toFixed(1)}`);
    }
  }
  return `M${points.join("L")}`;
}

export class Chart {
  readonly element: HTMLElement;
  readonly #cursor = createElement("div", "cursor");
  readonly #lastSample: number;

  /** Whether any curve changes by more than rounding error. */
  static isVarying(curves: Curve[]): boolean {
    const ranges = curves.flatMap(({ series }) => series.map((values) => computeRange(values)));
    return ranges.some(({ low, high }) => high - low > estimateNoise(ranges));
  }

  constructor(title: string, curves: Curve[], recording: Recording, seek: (sample: number) => void) {
    const { times, lastSample } = recording;
    this.#lastSample = lastSample;
    // Curves that are far apart would all look flat on one scale, so their changes are plotted.
    const total = computeRange(...curves.flatMap(({ series }) => series));
    const isRelative = curves.every(({ series }) => {
      const { low, high } = computeRange(...series);
      return 10 * (high - low) < total.high - total.low;
    });
    const plotted = curves.map(({ color, series }) => ({
      color,
      series: isRelative ? series.map((values) => values.map((value) => value - series[0][0])) : series,
    }));
    const range = computeRange(...plotted.flatMap(({ series }) => series));

    const svg = createSvgElement("svg", { viewBox: `0 0 ${chartWidth} ${chartHeight}`, preserveAspectRatio: "none" });
    for (const { color, series } of plotted) {
      svg.append(...series.map((values, side) => createSvgElement("path", {
        d: formatPath(values, range), stroke: color, "stroke-dasharray": side > 0 ? "4 3" : "none",
      })));
    }
    const plot = createElement("div", "plot", svg, this.#cursor);
    plot.onpointerdown = plot.onpointermove = ({ buttons, clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      if (buttons === 1) seek(Math.round((lastSample * (clientX - left)) / width));
    };
    const legend = curves.map(({ name, color }) => {
      const entry = createElement("span", "", name);
      entry.style.color = color;
      return entry;
    });
    const formatLimit = (value: number): HTMLElement =>
      createElement("span", "", formatNumber(value, computeResolutions([range])[0]));
    const timeRange = `time: ${formatNumber(times[0])} to ${formatNumber(times[lastSample])} s`;
    this.element = createElement("figure", "",
      createElement("h3", "", isRelative ? `${title}, change since the start` : title),
      createElement("p", "", formatLimit(range.high), createElement("span", "legend", ...legend)),
      plot,
      createElement("p", "", formatLimit(range.low), createElement("span", "", timeRange)));
  }

  setSample(sample: number): void {
    this.#cursor.style.translate = `${(100 * sample) / this.#lastSample}%`;
  }
}
