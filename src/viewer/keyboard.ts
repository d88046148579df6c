export interface KeyboardActions {
  togglePlaying(): void;
  stepSamples(count: number): void;
}

/**
 * Space plays or pauses, and the left and right arrows step, whichever control was clicked last.
 * Text fields keep all keys, and a control that was reached with Tab keeps Space.
 */
export function connectKeyboard(actions: KeyboardActions): void {
  let tabbedControl: EventTarget | null = null;
  let hasHandledSpace = false;
  addEventListener("pointerdown", () => { tabbedControl = null; }, true);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target instanceof HTMLInputElement && ["text", "search"].includes(target.type)) return;
    if (key === " ") {
      if (target === tabbedControl && target instanceof Element && target.matches("header *, select, #verdict *")) return;
      if (!event.repeat) actions.togglePlaying();
      hasHandledSpace = true;
    } else if (key === "ArrowLeft" || key === "ArrowRight") {
      actions.stepSamples((key === "ArrowLeft" ? -1 : 1) * (event.shiftKey ? 10 : 1));
    } else {
      return;
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    if (event.key === "Tab") tabbedControl = event.target;
    if (event.key !== " ") return;
    // Buttons and checkboxes are activated when Space is released.
    if (hasHandledSpace) event.preventDefault();
    hasHandledSpace = false;
  });
}
