// Connects the parts of the page, and owns the current scenario and selection.
import type { ArrayStore } from "./array_store.ts";
import { DetailsPanel } from "./details_panel.ts";
import { createElement, getElement } from "./dom.ts";
import { connectKeyboard } from "./keyboard.ts";
import { NodeList } from "./node_list.ts";
import { connectCopying } from "./number_table.ts";
import type { PageData, VerdictLine } from "./page_data.ts";
import { parseTime, Playback } from "./playback.ts";
import { Recording, type Row } from "./recording.ts";
import { SceneView } from "./scene_view.ts";

/** The parts that are rebuilt for each scenario. */
interface ScenarioState {
  recording: Recording;
  playback: Playback;
  nodeList: NodeList;
  selectedRow?: Row;
  details?: DetailsPanel;
}

export function showNote(text: string): void {
  getElement("notes").append(createElement("li", "", text));
}

export class Player {
  readonly #page: PageData;
  readonly #store: ArrayStore;
  readonly #scenarioMenu = getElement("scenario", HTMLSelectElement);
  readonly #view: SceneView | undefined;
  #state: ScenarioState;
  #isRenderPending = false;

  constructor(page: PageData, store: ArrayStore) {
    this.#page = page;
    this.#store = store;
    this.#showPageText();
    this.#state = this.#loadScenario(page.initialScenario);
    try {
      this.#view = new SceneView(this.#state.recording, this);
    } catch (error) {
      showNote(`This browser cannot draw the scene (${String(error)}).`);
    }
    this.#scenarioMenu.onchange = () => {
      this.#switchScenario(this.#scenarioMenu.selectedIndex);
      this.#autoplay();
    };
    connectCopying(getElement("numbers"));
    connectKeyboard({
      togglePlaying: () => { this.#state.playback.setPlaying(!this.#state.playback.isPlaying); },
      stepSamples: (count) => { this.#state.playback.seek(this.#state.playback.sample + count); },
    });
    addEventListener("resize", () => { this.requestRender(); });
    addEventListener("hashchange", () => { this.#applyHash(); });

    this.#selectInitialRow();
    this.#autoplay();
    this.#applyHash();
  }

  selectRow(row: Row): void {
    const state = this.#state;
    state.selectedRow = row;
    state.nodeList.setSelectedRow(row);
    state.details = new DetailsPanel(state.recording, row, (sample) => { state.playback.seek(sample); });
    state.details.setSample(state.playback.sample);
    this.requestRender();
  }

  requestRender(): void {
    if (this.#isRenderPending) return;
    this.#isRenderPending = true;
    requestAnimationFrame(() => {
      const { playback, details, selectedRow } = this.#state;
      this.#isRenderPending = false;
      playback.update();
      details?.setSample(playback.sample);
      this.#view?.render(playback.sample, selectedRow);
    });
  }

  #showPageText(): void {
    const { scenes, scenarios, notes, alike } = this.#page;
    document.title = `${scenes.map(({ name }) => name).join(" and ")} – orrery`;
    getElement("title").append(...scenes.map(({ name }, side) => createElement("span", side > 0 ? "second" : "", name)));
    notes.forEach(showNote);
    this.#scenarioMenu.append(...scenarios.map(({ name, action, comparison }) =>
      new Option(`${comparison?.isDifferent ? "≠ " : ""}${action} ${name}`.trim())));
    getElement("scenario-option").hidden = scenarios.length === 1 && !scenarios[0].action;
    getElement("verdict").classList.toggle("different", alike === false);
  }

  #loadScenario(index: number): ScenarioState {
    const recording = new Recording(this.#page, this.#store, this.#page.scenarios[index]);
    this.#scenarioMenu.selectedIndex = index;
    getElement("verdict").replaceChildren(...(recording.scenario.comparison?.lines ?? []).map((line) => {
      if (line.scenario === undefined) return createElement("p", "", line.text);
      const button = createElement("button", "", line.text);
      button.onclick = () => { this.#showVerdictLine(line); };
      return button;
    }));
    return {
      recording,
      playback: new Playback(recording, () => { this.requestRender(); }),
      nodeList: new NodeList(recording, (row) => { this.selectRow(row); }),
    };
  }

  #switchScenario(index: number): void {
    const { recording, selectedRow } = this.#state;
    if (recording.scenario === this.#page.scenarios[index]) return;
    this.#state = this.#loadScenario(index);
    this.#view?.setRecording(this.#state.recording);
    if (selectedRow) this.selectRow(this.#state.recording.rows[recording.rows.indexOf(selectedRow)]);
  }

  #findReportedRow(line: VerdictLine | undefined): Row | undefined {
    return line?.row && this.#state.recording.rowsBySide[line.row.side][line.row.index].listedRow;
  }

  #showVerdictLine(line: VerdictLine): void {
    if (line.scenario !== undefined) this.#switchScenario(line.scenario);
    if (line.time !== undefined) this.#state.playback.seekTime(line.time);
    const row = this.#findReportedRow(line);
    if (row) this.selectRow(row);
  }

  #selectInitialRow(): void {
    const { listedRows, scenario } = this.#state.recording;
    const row =
      this.#findReportedRow(scenario.comparison?.lines.find((line) => line.row)) ??
      listedRows.find(({ isTranslating }) => isTranslating) ??
      listedRows.find(({ poses }) => !poses.isConstant) ??
      listedRows.find(({ isViewpoint }) => !isViewpoint) ??
      listedRows.at(0);
    if (row) this.selectRow(row);
  }

  #autoplay(): void {
    this.#state.playback.setPlaying(!matchMedia("(prefers-reduced-motion)").matches);
  }

  /** Applies a fragment such as "#t=2.5&scenario=Touch". */
  #applyHash(): void {
    const parameters = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
    const scenario = this.#page.scenarios.findIndex(({ name }) => name === parameters.get("scenario"));
    if (scenario >= 0) {
      this.#switchScenario(scenario);
      this.#autoplay();
    }
    const time = parseTime(parameters.get("t") ?? "");
    if (time !== undefined) this.#state.playback.seekTime(time);
  }
}
