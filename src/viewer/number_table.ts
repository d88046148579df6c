// Tables of numbers that are displayed rounded and copied at full precision.
import type { NumberArray } from "./array_store.ts";
import { createElement, getElement, setText } from "./dom.ts";
import { computeRange, computeResolutions, formatNumber } from "./number_format.ts";

export interface Quantity {
  name: string;
  /** One or three components, each with all samples or a single constant. */
  components: NumberArray[];
  /** Values smaller than this are displayed as 0. By default, rounding error. */
  noise?: number;
}

/** A vector with a longer number than this takes one line for each component. */
const maxInlineLength = 9;

export class NumberTable {
  readonly element = createElement("table", "");
  readonly #cells: { cell: HTMLElement; values: NumberArray; resolution: number }[] = [];

  constructor(quantities: Quantity[]) {
    if (quantities.some(({ components }) => components.length === 3)) {
      const headings = ["x", "y", "z"].map((axis) => createElement("th", axis, axis));
      this.element.createTHead().insertRow().append(createElement("td", ""), ...headings);
    }
    const body = this.element.createTBody();
    for (const quantity of quantities) this.#addQuantity(body, quantity);
  }

  setSample(sample: number): void {
    for (const { cell, values, resolution } of this.#cells) {
      const value = values[values.length === 1 ? 0 : sample];
      setText(cell, formatNumber(value, resolution));
      cell.title = Number.isNaN(value) ? "undefined" : String(value);
    }
  }

  #addQuantity(body: HTMLTableSectionElement, { name, components, noise }: Quantity): void {
    const ranges = components.map((values) => computeRange(values));
    const resolutions = computeResolutions(ranges, noise);
    const isVector = components.length === 3;
    const isStacked = isVector && components.some((values, i) =>
      values.some((value) => formatNumber(value, resolutions[i]).length > maxInlineLength));
    const cells = components.map((values, i) => {
      const cell = createElement("td", isVector ? `number ${"xyz"[i]}` : "number");
      cell.colSpan = isVector && !isStacked ? 1 : 3;
      this.#cells.push({ cell, values, resolution: resolutions[i] });
      return cell;
    });
    if (isStacked) {
      cells.forEach((cell, i) => { body.insertRow().append(createElement("th", "", `${name} ${"xyz"[i]}`), cell); });
    } else {
      body.insertRow().append(createElement("th", "", name), ...cells);
    }
  }
}

function formatExactValues(cells: Iterable<HTMLElement>): string {
  return [...Map.groupBy(cells, (cell) => cell.parentElement).values()]
    .map((rowCells) => rowCells.map((cell) => cell.title).join(" "))
    .join("\n");
}

/** A click copies a number, or all numbers beside a heading. So does copying a selection. */
export function connectCopying(container: HTMLElement): void {
  const listCells = (parent: Element): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>(".number")];
  const status = getElement("copy-status");
  container.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLTableCellElement) || !target.parentElement) return;
    const text = formatExactValues(target.matches(".number") ? [target] : listCells(target.parentElement));
    if (!text || getSelection()?.isCollapsed === false) return;
    // The clipboard API is absent on insecure origins, and the user can deny access to it.
    Promise.try(() => navigator.clipboard.writeText(text)).then(
      () => { status.textContent = `Copied ${text}`; },
      () => { status.textContent = text; },
    );
  });
  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return;
    const cells = listCells(container).filter((cell) => selection.containsNode(cell.firstChild ?? cell, true));
    if (cells.length === 0) return;
    event.clipboardData?.setData("text/plain", formatExactValues(cells));
    event.preventDefault();
  });
}
