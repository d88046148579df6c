// The list of rows and its search field.
import { createElement, getElement } from "./dom.ts";
import type { Recording, Row } from "./recording.ts";

const maxIndentLevel = 8;

export class NodeList {
  readonly #list = getElement("nodes");
  readonly #filter = getElement("filter", HTMLInputElement);
  readonly #buttons = new Map<Row, HTMLButtonElement>();
  #matches: Row[] = [];

  constructor({ listedRows }: Recording, selectRow: (row: Row) => void) {
    this.#list.replaceChildren(...listedRows.map((row) => {
      const dot = createElement("i", "");
      if (!row.poses.isConstant) dot.style.background = dot.style.borderColor = row.color;
      const button = createElement("button", row.side > 0 ? "second" : "", dot, createElement("span", "", row.data.label));
      if (row.isDifferent) button.append(createElement("b", "", "≠"));
      button.style.setProperty("--depth", String(Math.min(row.data.depth, maxIndentLevel)));
      button.tabIndex = -1;
      button.onclick = () => { selectRow(row); };
      this.#buttons.set(row, button);
      return createElement("li", "", button);
    }));

    const focusMatch = (index: number): void => {
      if (index < 0) this.#filter.focus();
      if (index < 0 || index >= this.#matches.length) return;
      selectRow(this.#matches[index]);
      this.#buttons.get(this.#matches[index])?.focus();
    };
    this.#filter.oninput = () => { this.#applyFilter(); };
    this.#filter.onkeydown = (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
      event.preventDefault();
      const exactMatch = this.#matches.findIndex((row) => row.data.label.toLowerCase() === this.#getQuery());
      focusMatch(event.key === "Enter" ? Math.max(0, exactMatch) : 0);
    };
    this.#list.onkeydown = (event) => {
      if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
      event.preventDefault();
      const index = this.#matches.findIndex((row) => this.#buttons.get(row) === event.target);
      focusMatch(index + (event.key === "ArrowDown" ? 1 : -1));
    };
    this.#applyFilter();
  }

  setSelectedRow(selected: Row): void {
    for (const [row, button] of this.#buttons) {
      button.ariaCurrent = String(row === selected);
      button.tabIndex = row === selected ? 0 : -1;
    }
    // scrollIntoView would also scroll a narrow page away from the 3D view.
    const item = this.#buttons.get(selected)?.getBoundingClientRect();
    const list = this.#list.getBoundingClientRect();
    if (item?.height) this.#list.scrollTop += Math.min(0, item.top - list.top) || Math.max(0, item.bottom - list.bottom);
  }

  #getQuery(): string {
    return this.#filter.value.trim().toLowerCase();
  }

  #applyFilter(): void {
    const query = this.#getQuery();
    const words = query.split(/\s+/);
    this.#matches = [];
    for (const [row, button] of this.#buttons) {
      const labels = `${row.data.label}\n${row.partner?.data.label ?? ""}`.toLowerCase();
      button.hidden = !words.every((word) => labels.includes(word));
      if (!button.hidden) this.#matches.push(row);
    }
    this.#list.classList.toggle("filtered", query !== "");
    getElement("filter-status").textContent =
      query && this.#matches.length === 0 ? `No node matches “${this.#filter.value.trim()}”.` : "";
  }
}
