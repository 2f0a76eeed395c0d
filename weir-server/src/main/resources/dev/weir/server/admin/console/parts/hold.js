// The notice that the store is held, which stands above every page.
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { repeat } from "../core/repeat.js";
import { notice } from "./states.js";

const EVERY_MILLIS = 2000;

/** The page itself tells when the server does not answer. */
const SILENT = { show() {}, clear() {} };

/** @param {AbortSignal} signal */
export function holdNotice(signal) {
  const element = h("div", { class: "stack" });
  repeat(signal, SILENT, async () => {
    const { held } = await get("/v1/store", {}, signal);
    if (!held) {
      fill(element);
      return null;
    }
    if (!element.hasChildNodes()) {
      fill(
        element,
        notice(
          "warn",
          "This store is held",
          "No effect, timer or call between agents starts. Once the original has stopped for good, run weir release.",
        ),
      );
    }
    return EVERY_MILLIS;
  });
  return element;
}
