// The chosen field, below the trees.

import { addField, disconnect, move, remove } from "./actions.js";
import { enableCompletion } from "./completion.js";
import { button, byID, counted, fill, make, onKey } from "./dom.js";
import { problemOf, typeOf } from "./rows.js";
import { followRenames, send, sendTyped } from "./server.js";
import { chosenIn, litTargets, onChoice, showIn, state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Command, Source, Target } from "./types.js" */

const panel = byID("inspector", HTMLElement);
const targetTree = byID("target-tree", HTMLElement);

/** The form stays while its target and its layout do, and so does the focus in it. */
const form = {
  target: "",
  layout: "",
  /** @type {((target: Target) => void) | undefined} */
  update: undefined,
  /** What has been typed for the name, and is not sent yet. Half a name could be that of another field. */
  newName: "",
};

export function startInspector() {
  followRenames(form);
  onChoice(() => {
    const source = state.sources.get(chosenIn("source"));
    const target = state.targets.get(chosenIn("target"));
    if (target) {
      showTarget(target);
      return;
    }
    commitName();
    form.target = "";
    fill(panel, ...(source ? describe(source) : [hint()]));
  });
}

export function focusExpression() {
  const field = panel.querySelector(".mono:enabled");
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }
}

export function focusName() {
  const field = panel.querySelector("input");
  field?.focus();
  field?.select();
}

/** Renames the target, if a name has been typed for it. */
export function commitName() {
  const { target, newName } = form;
  form.newName = "";
  if (newName) {
    void send({ do: "rename", target, name: newName, burst: crypto.randomUUID() });
  }
}

function hint() {
  const clause = state.view?.picture.clauses.find(({ key }) => key === chosenIn("clause"));
  if (clause) {
    return make("p", {}, make("code", {}, clause.key), ` — ${clause.help}`);
  }
  if (state.view?.file.readOnly) {
    return make("p", {}, "Choose a field to see its lines, its place in the file and its value.");
  }
  return make("p", {},
    "Drag a source field onto a target, or press ", make("kbd", {}, "Enter"), " on one and then on the other.",
    make("br", {}), "Choose a target to edit its expression. ", make("kbd", {}, "?"), " lists all keys.");
}

/**
 * @param {string} caption
 * @param {...Child} content
 */
function line(caption, ...content) {
  return make("div", "line", make("span", "caption", caption), ...content);
}

/** @param {Source} source */
function describe(source) {
  const readers = litTargets().length;
  const facts = [
    typeOf(source),
    source.share < 100 && `present in ${source.share || "<1"}%`,
    readers > 0 ? `read by ${counted(readers, "field")}` : "not read by any field",
  ];
  return [
    line("Source", make("h3", {}, source.name), make("span", "muted", facts.filter(Boolean).join(" · "))),
    source.inEvent && !source.members && line("This event", make("code", "result", source.value || "missing")),
    source.example && line("Example", make("code", "result muted", source.example)),
  ];
}

/** @param {Target} target */
function showTarget(target) {
  const layout = [target.kind === "each" ? "object" : target.kind, target.locked].join();
  if (form.target !== target.id || form.layout !== layout) {
    commitName();
    form.target = target.id;
    form.layout = layout;
    form.update = buildForm(target);
  }
  form.update?.(target);
}

/**
 * @param {Target} target
 * @returns {(target: Target) => void} what brings the form up to date
 */
function buildForm({ id, kind, locked, named }) {
  const isRoot = id === state.view?.picture.target.id;
  const name = nameField();
  const buttons = {
    add: button("Add field", () => addField(form.target), { title: "+", className: "quiet" }),
    up: button("Move up", () => move(form.target, -1), { title: "Alt+↑", className: "quiet" }),
    down: button("Move down", () => move(form.target, 1), { title: "Alt+↓", className: "quiet" }),
    disconnect: button("Disconnect", () => disconnect(form.target), { title: "Backspace", className: "quiet" }),
    remove: button("Remove", () => remove(form.target), { title: "Delete", className: "quiet" }),
  };
  const expression = make("textarea", { id: "expression", ariaLabel: "Expression", rows: 1 });
  expression.placeholder = "A path, an expression, 'text', or text with {{ placeholders }}";
  const each = make("input", { id: "each", ariaLabel: "For each", placeholder: "The path of a list" });
  const condition = make("input", { id: "if", ariaLabel: "Only if", placeholder: "Always" });
  bind(expression, { do: "expression" }, locked);
  bind(each, { do: "directive", key: "$each" }, locked);
  bind(condition, { do: "directive", key: "$if" }, locked);
  const result = make("code", { id: "result" });
  const resultLine = line("Value", result);
  const isObject = kind === "object" || kind === "each";
  const note = make("span", "muted", !state.view?.file.readOnly && "Only the YAML can change this.");
  fill(panel,
    line("Target", name, make("span", "spacer"), ...(locked ? [note] : Object.values(buttons))),
    kind === "value" && line("Expression", expression),
    isObject && !isRoot && line("For each", each, make("span", "caption", "Only if"), condition),
    resultLine);

  return (target) => {
    showIn(name, form.newName || target.name);
    showIn(expression, target.expression ?? "");
    showIn(each, target.each ?? "");
    showIn(condition, target.if ?? "");
    name.disabled = !named || Boolean(locked || target.wanted);
    for (const structural of [buttons.up, buttons.down, buttons.remove]) {
      structural.disabled = isRoot || Boolean(target.wanted);
    }
    buttons.disconnect.disabled = !target.expression;
    showResult(result, target);
    resultLine.hidden = !result.textContent;
  };
}

/**
 * @param {HTMLElement} result
 * @param {Target} target
 */
function showResult(result, target) {
  const unplaced = state.view?.pictureStale ? state.view.problems?.[0] : undefined;
  const problem = problemOf(target) ?? unplaced;
  result.textContent = problem?.message ?? target.failure ?? target.value ?? "";
  result.className = "result";
  result.classList.toggle("bad", Boolean(problem?.fault || target.failure));
  result.classList.toggle("warn", problem?.fault === false);
}

function nameField() {
  const field = make("input", { id: "field-name", ariaLabel: "Name", spellcheck: false });
  const ownName = () => state.targets.get(form.target)?.name ?? "";
  field.addEventListener("input", () => {
    form.newName = field.value === ownName() ? "" : field.value;
  });
  field.addEventListener("blur", commitName);
  field.addEventListener("keydown", (event) => onKey(event, {
    Enter: () => targetTree.focus(),
    Escape() {
      form.newName = "";
      field.value = ownName();
      targetTree.focus();
    },
  }));
  return field;
}

/**
 * Sends a command with each change of a field's text.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Command} command
 * @param {boolean | undefined} isLocked
 */
function bind(field, command, isLocked) {
  Object.assign(field, { className: "mono", spellcheck: false, autocomplete: "off", disabled: Boolean(isLocked) });
  enableCompletion(field, () => (command.key === "$if" ? `${form.target}/$if` : form.target));
  field.addEventListener("input", () => sendTyped(field, { ...command, target: form.target, text: field.value }));
  /** @type {HTMLElement} */ (field).addEventListener("keydown", (event) => {
    onKey(event, { Enter: () => targetTree.focus(), Escape: () => targetTree.focus() });
  });
}
