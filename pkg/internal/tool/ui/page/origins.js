// Where the sample and the example come from: the heads and feet of the panes, and files that are dropped or pasted.

import { openForm } from "./dialog.js";
import { button, byID, counted, fill, make, offer, onKey, withoutFolders } from "./dom.js";
import { optionValue, showOptions } from "./options.js";
import { send } from "./server.js";
import { onChoice, onView, state } from "./state.js";
import { sentence } from "./toast.js";

/** @import { Child } from "./dom.js" */
/** @import { SectionName, Side, View } from "./types.js" */
/** @typedef {"source" | "example"} Role */

/**
 * @param {Role} role
 * @param {Blob} file
 */
function use(role, file) {
  return send({ do: "use", key: role, name: file instanceof File ? file.name : "" }, { file });
}

/** @param {Role} role */
function askFor(role) {
  const text = make("textarea", { id: "pasted", className: "mono", ariaLabel: "Text", wrap: "off", required: true });
  text.placeholder = role === "source" ? "Paste some events" : "Paste what the first events should become";
  text.spellcheck = false;
  text.addEventListener("keydown", (event) => onKey(event, { "Ctrl+Enter": () => text.form?.requestSubmit() }));
  const picker = make("input", { id: "picker", type: "file", hidden: true });
  const choice = make("div", "line", button("Choose a file…", () => picker.click()),
    make("span", "muted", "or drop one on the pane. It stays on this computer."));
  const dialog = openForm({
    title: role === "source" ? "A sample of the input" : "An example of the output",
    body: [text, choice, picker],
    action: "Use this text",
    submit: () => use(role, new Blob([text.value])),
  });
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) {
      void use(role, picker.files[0]);
      dialog.close();
    }
  });
}

/**
 * @param {Role} role
 * @param {HTMLElement} pane
 * @param {SectionName} section
 */
function wire(role, pane, section) {
  byID(`${role}-name`, HTMLElement).addEventListener("click", () => askFor(role));
  byID(`${section}-options`, HTMLElement).addEventListener("click", () => showOptions(section));
  const parts = byID(`${role}-part`, HTMLSelectElement);
  parts.addEventListener("change", () => send({ do: "option", section, key: parts.name, text: parts.value }));
  pane.addEventListener("dragover", () => pane.classList.add("dropping"));
  pane.addEventListener("dragleave", () => pane.classList.remove("dropping"));
  pane.addEventListener("drop", ({ dataTransfer }) => {
    pane.classList.remove("dropping");
    const text = dataTransfer?.getData("text/plain");
    const file = dataTransfer?.files[0] ?? (text && new Blob([text]));
    if (file) {
      void use(role, file);
    }
  });
}

/**
 * @param {Role} role
 * @param {Side | null} side
 * @param {View} view
 * @param {SectionName} section
 */
function showHead(role, side, view, section) {
  const absent = role === "source" ? "Add a sample…" : "Add an example…";
  const lead = role === "example" ? "like " : "";
  byID(`${role}-name`, HTMLElement).textContent = side ? lead + withoutFolders(side.name) : absent;
  showParts(byID(`${role}-part`, HTMLSelectElement), side, view, section);
  const found = section === "input" ? side?.format : view.preview?.format;
  const format = optionValue(view, section, "format") || found || "options";
  byID(`${section}-options`, HTMLElement).textContent = `${format} ▾`;
}

/**
 * Lists the tables of a database, or the sheets of a workbook.
 * @param {HTMLSelectElement} list
 * @param {Side | null} side
 * @param {View} view
 * @param {SectionName} section
 */
function showParts(list, side, view, section) {
  const key = side?.partOption ?? "";
  const chosen = optionValue(view, section, key);
  const prompt = key === "sheet" ? "Sheet…" : "Table…";
  list.name = key;
  list.hidden = !key;
  list.disabled = view.file.readOnly || key in view.options[section].flags;
  offer(list, [...new Set(["", ...side?.parts ?? [], chosen])].map((name) => [name, name || prompt]), chosen);
}

/**
 * @param {string} id
 * @param {Child[]} content
 */
function showEmpty(id, content) {
  const panel = byID(id, HTMLElement);
  panel.hidden = content.length === 0;
  const text = content.map((child) => (child instanceof Node ? child.textContent : child)).join("");
  if (panel.textContent !== text) { // or a button would lose the focus
    fill(panel, ...content);
  }
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function sourceAdvice(view) {
  const { source, picture } = view;
  if (picture.source) {
    return [];
  }
  if (source?.partOption === "sheet" && !optionValue(view, "input", "sheet")) {
    return [make("h3", {}, "Choose a sheet"), make("p", {}, "The list above has those of the workbook.")];
  }
  if (source?.problem) {
    return [make("h3", {}, "The sample cannot be read"), make("p", "bad", source.problem),
      button("Format and options…", () => showOptions("input"))];
  }
  if (source) {
    return [make("h3", {}, "Choose a table"),
      make("p", {}, "The list above has the database's tables. They are only read.")];
  }
  return [make("h3", {}, "Begin with a sample"),
    make("p", {}, "Drop a file of events here, in any format that evmap reads, or paste a few."),
    button("Add a sample…", () => askFor("source"), { id: "begin", className: "primary" })];
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function targetAdvice({ example, picture, file, pictureStale }) {
  if (picture.target.members || !picture.passes || file.readOnly || pictureStale) {
    return [];
  }
  if (example?.partOption && !example.problem) {
    return [make("h3", {}, "Choose a table"),
      make("p", {}, "Its columns become the targets. Nothing is written to it.")];
  }
  return [make("h3", {}, picture.source ? "What should come out?" : "Then say what should come out"),
    make("p", {}, "Drag source fields here, add fields by hand, or give an example of the output to connect to."),
    button("Add an example…", () => askFor("example"))];
}

/** @param {View} view */
function sourceNote({ source, preview, picture }) {
  if (!picture.source) {
    return "";
  }
  if (source?.problem) {
    return `Read up to a fault: ${source.problem}`;
  }
  const fields = counted(state.sources.size - 1, "field");
  const events = preview ? preview.written + preview.filtered + preview.rejected : 0;
  const extent = events > 1 ? `the first ${counted(events, "event")}` : "only the beginning";
  return source?.partial ? `A sample: ${extent} · ${fields}` : fields;
}

/** @param {View} view */
function targetNote({ example, picture }) {
  if (state.picked.length > 0) {
    return `Carrying ${counted(state.picked.length, "field")} · Enter connects · Esc lets go`;
  }
  if (example?.problem) {
    return sentence(example.problem);
  }
  const values = [...state.targets.values()].filter(({ kind }) => kind === "value");
  const done = values.filter(({ expression }) => expression);
  const connected = `${done.length} of ${counted(values.length, "field")} connected`;
  if (picture.passes && values.every(({ wanted }) => wanted)) {
    return "Until a field is connected, events pass through";
  }
  return picture.passes ? `${connected} · the others pass through` : connected;
}

/**
 * @param {string} id
 * @param {string} text
 * @param {Side | null} side
 */
function showNote(id, text, side) {
  const note = byID(id, HTMLElement);
  note.textContent = note.title = text;
  note.className = side?.problem ? "bad" : "";
}

export function startOrigins() {
  wire("source", byID("source", HTMLElement), "input");
  wire("example", byID("target", HTMLElement), "output");
  // The browser would leave the page for a file that is dropped.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => event.preventDefault());
  addEventListener("paste", ({ target, clipboardData }) => {
    const isInField = target instanceof Element && target.matches("input, textarea");
    const text = clipboardData?.getData("text/plain");
    if (text && !isInField && !state.view?.source) {
      void use("source", new Blob([text]));
    }
  });
  const draft = byID("draft", HTMLButtonElement);
  draft.addEventListener("click", () => send({ do: "draft" }));

  onView((view) => {
    showHead("source", view.source, view, "input");
    showHead("example", view.example, view, "output");
    showEmpty("source-empty", sourceAdvice(view));
    showEmpty("target-empty", targetAdvice(view));
    showNote("source-note", sourceNote(view), view.source);
    draft.disabled = !view.picture.source || Boolean(view.picture.target.locked);
  });
  onChoice(() => state.view && showNote("target-note", targetNote(state.view), state.view.example));
}
