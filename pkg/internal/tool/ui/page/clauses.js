// The choice of a step, and its keys that say which events there are.

import { enableCompletion } from "./completion.js";
import { byID, make, offer } from "./dom.js";
import { send, sendTyped } from "./server.js";
import { choose, onView, showIn } from "./state.js";

/** @import { Clause } from "./types.js" */

const bar = byID("clauses", HTMLElement);
const steps = byID("step", HTMLSelectElement);

/** @type {Record<string, string>} what holds without each key */
const OTHERWISE = { each: "whole documents", where: "all events", unique: "keep repeats", group: "no groups" };

/** @type {Map<string, HTMLInputElement>} */
const fields = new Map();

/** @param {Clause} clause */
function newField({ key, help }) {
  const field = make("input", { id: `clause-${key}`, className: "mono", placeholder: OTHERWISE[key] ?? "" });
  Object.assign(field, { spellcheck: false, autocomplete: "off" });
  enableCompletion(field, () => (key === "each" ? key : ""));
  field.addEventListener("focus", () => choose("clause", key));
  field.addEventListener("input", () => sendTyped(field, { do: "clause", key, text: field.value }));
  bar.append(make("label", { title: help }, key, field));
  fields.set(key, field);
  return field;
}

export function startClauses() {
  steps.addEventListener("change", () => send({ do: "step", index: Number(steps.value) }));
  onView((view) => {
    steps.hidden = view.steps.length < 2;
    offer(steps, view.steps.map((name, i) => [String(i), name]), String(view.step));
    for (const clause of view.picture.clauses) {
      const field = fields.get(clause.key) ?? newField(clause);
      const [first, last] = clause.lines;
      const isFaulty = view.problems?.some(({ fault, line }) => fault && line > 0 && first <= line && line <= last);
      showIn(field, clause.text);
      field.disabled = view.file.readOnly;
      field.classList.toggle("faulty", Boolean(isFaulty) && !view.pictureStale);
    }
  });
}
