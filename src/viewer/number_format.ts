import type { NumberArray } from "./array_store.ts";

export interface Range {
  low: number;
  high: number;
}

/** Ignores NaN. */
export function computeRange(...series: (NumberArray | number[])[]): Range {
  const range = { low: Infinity, high: -Infinity };
  for (const values of series) {
    for (const value of values) {
      if (value < range.low) range.low = value;
      if (value > range.high) range.high = value;
    }
  }
  return range.low <= range.high ? range : { low: 0, high: 0 };
}

function getMagnitude({ low, high }: Range): number {
  return Math.max(Math.abs(low), Math.abs(high));
}

/** Returns the size of the rounding errors in a vector with components in these ranges. */
export function estimateNoise(ranges: Range[]): number {
  return 1e-14 * Math.max(...ranges.map(getMagnitude));
}

/**
 * Returns the smallest step to display for each component of a vector: six digits of the component's
 * magnitude, or more if the vector varies little compared with that.
 */
export function computeResolutions(ranges: Range[], noise = estimateNoise(ranges)): number[] {
  const span = Math.max(...ranges.map(({ low, high }) => high - low));
  const motionResolution = span > noise ? 1e-3 * span : Infinity;
  return ranges.map((range) => Math.max(noise, 1e-6 * span, Math.min(1e-5 * getMagnitude(range), motionResolution)));
}

/** Rounds `value` to the largest power of ten that does not exceed `resolution`. */
export function formatNumber(value: number, resolution = 1e-5 * Math.abs(value)): string {
  if (Number.isNaN(value)) return "–";
  if (value === 0 || Math.abs(value) < resolution / 2) return "0";
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(resolution)) + 1;
  const rounded = Number(value.toPrecision(Math.min(17, Math.max(1, digits))));
  const [fixed, exponential] = [String(rounded), rounded.toExponential().replace("+", "")];
  return fixed.length > 8 && exponential.length < fixed.length ? exponential : fixed;
}
