// The chosen field, below the trees.

import { addField, disconnect, move, remove } from "./actions.js";
import { enableCompletion } from "./completion.js";
import { button, byID, counted, fill, make, onKey } from "./dom.js";
import { problemOf, typeOf } from "./rows.js";
import { send, sendTyped } from "./server.js";
import { chosenIn, litTargets, onChoice, showIn, state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Command, Source, Target } from "./types.js" */

const panel = byID("inspector", HTMLElement);
const targetTree = byID("target-tree", HTMLElement);

/**
 * The form stays while its key does, and so does the focus in it.
 * @type {{key: string, update: (target: Target) => void} | undefined}
 */
let form;

export function startInspector() {
  onChoice(() => {
    const source = state.sources.get(chosenIn("source"));
    const target = state.targets.get(chosenIn("target"));
    if (target) {
      showTarget(target);
      return;
    }
    form = undefined;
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
  const key = [target.id, target.kind === "each" ? "object" : target.kind, target.locked].join();
  if (form?.key !== key) {
    form = { key, update: buildForm(target) };
  }
  form.update(target);
}

/**
 * @param {Target} target
 * @returns {(target: Target) => void} what brings the form up to date
 */
function buildForm({ id, kind, locked, named }) {
  const isRoot = id === state.view?.picture.target.id;
  const name = nameField(id, Boolean(named) && !locked);
  const buttons = {
    add: button("Add field", () => addField(id), { title: "+", className: "quiet" }),
    up: button("Move up", () => move(id, -1), { title: "Alt+↑", className: "quiet" }),
    down: button("Move down", () => move(id, 1), { title: "Alt+↓", className: "quiet" }),
    disconnect: button("Disconnect", () => disconnect(id), { title: "Backspace", className: "quiet" }),
    remove: button("Remove", () => remove(id), { title: "Delete", className: "quiet" }),
  };
  const expression = make("textarea", { id: "expression", ariaLabel: "Expression", rows: 1 });
  expression.placeholder = "A path, an expression, 'text', or text with {{ placeholders }}";
  const each = make("input", { id: "each", ariaLabel: "For each", placeholder: "The path of a list" });
  const condition = make("input", { id: "if", ariaLabel: "Only if", placeholder: "Always" });
  bind(expression, id, { do: "expression" }, locked);
  bind(each, id, { do: "directive", key: "$each" }, locked);
  bind(condition, id, { do: "directive", key: "$if" }, locked);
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
    showIn(name, target.name);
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

/**
 * @param {string} target
 * @param {boolean} isEnabled
 */
function nameField(target, isEnabled) {
  const field = make("input", { id: "field-name", ariaLabel: "Name", spellcheck: false, disabled: !isEnabled });
  const ownName = () => state.targets.get(target)?.name ?? "";
  field.addEventListener("blur", () => {
    if (field.value && field.value !== ownName() && state.targets.has(target)) {
      void send({ do: "rename", target, name: field.value });
    }
  });
  field.addEventListener("keydown", (event) => onKey(event, {
    Enter: () => targetTree.focus(),
    Escape() {
      field.value = ownName();
      targetTree.focus();
    },
  }));
  return field;
}

/**
 * Sends a command with each change of a field's text.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} target
 * @param {Command} command
 * @param {boolean | undefined} isLocked
 */
function bind(field, target, command, isLocked) {
  Object.assign(field, { className: "mono", spellcheck: false, autocomplete: "off", disabled: Boolean(isLocked) });
  enableCompletion(field, command.key === "$if" ? `${target}/$if` : target);
  field.addEventListener("input", () => sendTyped(field, { ...command, target, text: field.value }));
  /** @type {HTMLElement} */ (field).addEventListener("keydown", (event) => {
    onKey(event, { Enter: () => targetTree.focus(), Escape: () => targetTree.focus() });
  });
}
