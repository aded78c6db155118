// The keys that work all over the page, and the list of all keys.

import { openForm } from "./dialog.js";
import { byID, make, onKey } from "./dom.js";
import { turnEvent } from "./output.js";
import { send } from "./server.js";
import { save } from "./toolbar.js";

/** @type {Record<string, [keys: string, meaning: string][]>} */
const KEYS = {
  Everywhere: [
    ["Ctrl+S", "Save"],
    ["Ctrl+Z, Ctrl+Shift+Z", "Undo and redo, in the picture and the YAML alike"],
    ["F6, Shift+F6", "Go on to the source, the target, the YAML or the output, and back"],
    ["[, ]", "Show the previous event, or the next"],
  ],
  "In both trees": [
    ["↑, ↓, ←, →", "Choose a field; fold and unfold"],
    ["/", "Find a field"],
  ],
  "On a source": [
    ["Enter", "Carry it to the targets"],
    ["Space, Ctrl+click", "Pick it up, to carry several"],
    ["Double click", "Add it to the event"],
  ],
  "On a target": [
    ["Enter", "Connect what is carried, joined with what is there; otherwise edit the expression"],
    ["Shift+Enter, Shift+drop", "Connect it in place of what is there"],
    ["+, F2", "Add a field; rename this one"],
    ["Alt+↑, Alt+↓", "Move it"],
    ["Backspace, Delete", "Disconnect it; remove it"],
    ["Ctrl+Space", "In an expression, list paths and functions"],
  ],
};

function showKeys() {
  const rows = Object.entries(KEYS).flatMap(([place, keys]) => [
    make("h3", {}, place),
    ...keys.flatMap(([names, meaning]) => [
      make("span", {}, ...names.split(", ").flatMap((name) => [make("kbd", {}, name), " "])),
      make("span", "muted", meaning),
    ]),
  ]);
  openForm({ title: "Keys", body: [make("div", "keys", ...rows)], action: "Close" });
}

/** @param {1 | -1} step */
function goToRegion(step) {
  const regions = ["source-tree", "target-tree", "editor-text", "output-body"].map((id) => byID(id, HTMLElement));
  const at = regions.findIndex((region) => region.closest("section")?.contains(document.activeElement));
  regions.at((at + step) % regions.length)?.focus();
}

/** @param {EventTarget | null} target */
function hasOwnHistory(target) {
  return target instanceof Element && target.matches("dialog *, [type=search], #field-name, #event-number");
}

export function startKeys() {
  byID("show-keys", HTMLElement).addEventListener("click", showKeys);
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) {
      return;
    }
    onKey(event, { "Ctrl+s": save, F6: () => goToRegion(1), "Shift+F6": () => goToRegion(-1) });
    if (!hasOwnHistory(event.target)) {
      const redo = () => send({ do: "redo" });
      onKey(event, { "Ctrl+z": () => send({ do: "undo" }), "Ctrl+Shift+z": redo, "Ctrl+y": redo });
    }
    if (event.target instanceof Element && !event.target.matches("input, textarea, select")) {
      onKey(event, { "?": showKeys, "[": () => turnEvent(-1), "]": () => turnEvent(1) });
    }
  });
  // The browser's menu has an undo too, which knows nothing of the picture.
  addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history") && !hasOwnHistory(event.target)) {
      event.preventDefault();
      void send({ do: event.inputType === "historyUndo" ? "undo" : "redo" });
    }
  });
}
