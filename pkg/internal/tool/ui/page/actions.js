// What can be done to a target, by key, by button or by dragging.

import { openForm } from "./dialog.js";
import { make, offer } from "./dom.js";
import { ADDER } from "./rows.js";
import { send } from "./server.js";
import { state } from "./state.js";

const ROOT = "$";

/**
 * @param {string[]} sources
 * @param {string} target
 * @param {boolean} replaces what the target reads already, which is otherwise joined
 */
export function connect(sources, target, replaces) {
  if (target === ADDER) {
    return send({ do: "connect", sources, target: ROOT, manner: "inside" });
  }
  return send({ do: "connect", sources, target, manner: replaces ? "replace" : "join" });
}

/** @param {string} target */
export function disconnect(target) {
  if (state.targets.get(target)?.expression) {
    void send({ do: "expression", target, text: "" });
  }
}

/** @param {string} target */
export function remove(target) {
  if (target !== ADDER) {
    void send({ do: "remove", target });
  }
}

/**
 * @param {string} target
 * @param {-1 | 1} index
 */
export function move(target, index) {
  if (target !== ADDER) {
    void send({ do: "move", target, index });
  }
}

/**
 * Asks for a new field, which goes into a target or after it.
 * @param {string} id
 */
export function addField(id) {
  const target = state.targets.get(id) ?? state.targets.get(ROOT);
  const name = make("input", { id: "new-name", ariaLabel: "Name", placeholder: "Name" });
  name.required = target?.kind !== "list";
  const kind = make("select", { id: "new-kind", ariaLabel: "Kind" });
  offer(kind, [["value", "Value"], ["object", "Object"], ["list", "List"]], "value");
  const dialog = openForm({
    title: `Add a field ${target?.kind === "value" ? "after" : "to"} ${target?.name}`,
    body: [make("div", "line", name, kind)],
    action: "Add",
    async submit() {
      const sent = name.value;
      const view = await send({ do: "add", target: target?.id, name: sent, kind: kind.value }, { isQuiet: true });
      const typedAhead = name.value.slice(sent.length);
      if (typedAhead && !view.refusal) {
        dialog.close();
        beginExpression(typedAhead);
      }
      return view;
    },
  });
}

/**
 * Hands the chosen target the keys that were meant for its expression, but came before it was there.
 * @param {string} text
 */
function beginExpression(text) {
  const field = document.getElementById("expression");
  if (field instanceof HTMLTextAreaElement) {
    field.focus();
    field.value = text;
    field.dispatchEvent(new Event("input"));
  }
}
