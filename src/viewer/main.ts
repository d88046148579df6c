import { ArrayStore } from "./array_store.ts";
import { getElement } from "./dom.ts";
import type { PageData } from "./page_data.ts";
import { Player, showNote } from "./player.ts";

try {
  const page = JSON.parse(getElement("recording").textContent) as PageData;
  new Player(page, await ArrayStore.decode(page));
} catch (error) {
  showNote(`This browser cannot play the page (${String(error)}).`);
  throw error;
} finally {
  document.body.ariaBusy = "false";
}
