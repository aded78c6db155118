// The file: its name and state, saving it, and what else the top of the page offers.

import { openForm } from "./dialog.js";
import { button, byID, fill, make } from "./dom.js";
import { commitName } from "./inspector.js";
import { hasUnsentText, send } from "./server.js";
import { onView, state } from "./state.js";
import { toast } from "./toast.js";

/** @import { MappingFile } from "./types.js" */

const banner = byID("banner", HTMLElement);

export function save() {
  commitName();
  const file = state.view?.file;
  if (file?.name && !file.readOnly) {
    void send({ do: "save" });
  } else {
    saveAs();
  }
}

/**
 * @param {{title: string, explanation: string, suggestion: string, command: string}} question
 */
function askForName({ title, explanation, suggestion, command }) {
  const name = make("input", { id: "new-name", ariaLabel: "Name", value: suggestion, required: true });
  name.spellcheck = false;
  openForm({
    title,
    body: [make("p", "muted", explanation), name],
    action: "Save",
    submit: () => send({ do: command, name: name.value }, { isQuiet: true }),
  });
  name.select();
}

function saveAs() {
  const file = state.view?.file;
  const stem = file?.name.replace(/\.[^.]*$/, "") || "mapping";
  askForName({
    title: file?.foreign ? "Save as YAML" : "Save as",
    explanation: `A new file in ${file?.name ? `the folder of ${file.name}` : "the folder where evmap was started"}.`,
    suggestion: file?.exists && !file.foreign ? `${stem}-2.yaml` : `${stem}.yaml`,
    command: "saveAs",
  });
}

function saveFixture() {
  askForName({
    title: "Save a fixture",
    explanation: "A folder beside the mapping, for evmap test. It gets the sample, its output and the flags.",
    suggestion: "sample",
    command: "fixture",
  });
}

function showCommand() {
  const command = state.view?.command ?? "";
  const isSaved = state.view?.file.exists && !state.view.file.unsaved;
  openForm({
    title: "On the command line",
    body: [
      make("p", "muted", "This runs the mapping on the whole input.", !isSaved && " Save the mapping first."),
      make("pre", { id: "command" }, command),
    ],
    action: "Copy",
    submit: () => navigator.clipboard.writeText(command).then(
      () => {
        toast("Copied", false);
        return {};
      },
      () => ({ refusal: "The browser does not allow that. Select the command and copy it." })),
  });
}

/** @param {MappingFile} file */
function showBanner({ name, changedOnDisk, readOnly, foreign }) {
  const kind = changedOnDisk ? "alert" : readOnly ? "info" : "";
  if (kind === banner.className) {
    return;
  }
  banner.className = kind;
  banner.hidden = !kind;
  if (changedOnDisk) {
    fill(banner, `${name} has changed on disk, and will not be overwritten.`,
      button("Save mine as…", saveAs),
      button("Load it from disk", () => send({ do: "reload" }), { id: "reload", title: "Undo brings yours back" }));
  } else {
    fill(banner, `${name} is ${foreign ? "in another system's dialect" : "not in UTF-8"}, so it is only shown.`,
      button("Save as YAML to edit it…", saveAs, { id: "convert" }));
  }
}

/** @param {MappingFile} file */
function stateOf({ exists, unsaved, readOnly }) {
  if (unsaved) {
    return "Unsaved changes";
  }
  if (readOnly) {
    return "Read only";
  }
  return exists ? "Saved" : "New";
}

export function startToolbar() {
  const actions = {
    undo: () => send({ do: "undo" }),
    redo: () => send({ do: "redo" }),
    save,
    "save-as": saveAs,
    "save-fixture": saveFixture,
    "show-command": showCommand,
  };
  for (const [id, action] of Object.entries(actions)) {
    byID(id, HTMLElement).addEventListener("click", action);
  }
  addEventListener("beforeunload", (event) => {
    commitName();
    if (state.view?.file.unsaved || hasUnsentText()) {
      event.preventDefault();
    }
  });
  onView(({ file, canUndo, canRedo, preview }) => {
    const name = file.name || "Untitled";
    document.title = `${file.unsaved ? "• " : ""}${name} – evmap`;
    byID("file-name", HTMLElement).textContent = name;
    byID("file-state", HTMLElement).textContent = stateOf(file);
    byID("file-state", HTMLElement).classList.toggle("warn", file.unsaved);
    byID("undo", HTMLButtonElement).disabled = !canUndo;
    byID("redo", HTMLButtonElement).disabled = !canRedo;
    byID("save", HTMLButtonElement).disabled = file.readOnly;
    byID("save-fixture", HTMLButtonElement).disabled = !preview;
    showBanner(file);
  });
}
