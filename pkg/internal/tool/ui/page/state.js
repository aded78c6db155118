// What the page knows: the server's latest view, and what the user has chosen in it.

/** @import { Source, Target, View } from "./types.js" */
/** @typedef {"source" | "target" | "clause"} Pane */

export const state = {
  /** @type {View | undefined} */
  view: undefined,
  /** @type {Map<string, Source>} */
  sources: new Map(),
  /** @type {Map<string, Target>} */
  targets: new Map(),
  /** Says that the view may lag behind the field that has the focus, which then keeps its text. */
  isTyping: false,

  /** @type {{pane: Pane, id: string} | undefined} */
  chosen: undefined,
  /** @type {string[]} the sources that have been picked up, in that order */
  picked: [],
};

/** @type {((view: View) => void)[]} */
const viewListeners = [];
/** @type {((isNew: boolean) => void)[]} */
const choiceListeners = [];

/** @param {(view: View) => void} listener */
export function onView(listener) {
  viewListeners.push(listener);
}

/**
 * Listens for whatever can change what is lit.
 * @param {(isNew: boolean) => void} listener is told whether a field has just been chosen
 */
export function onChoice(listener) {
  choiceListeners.push(listener);
}

/**
 * @param {View} view
 * @param {boolean} isTyping
 */
export function show(view, isTyping) {
  state.view = view;
  state.isTyping = isTyping;
  state.sources = byIDs(view.picture.source);
  state.targets = byIDs(view.picture.target);
  state.picked = state.picked.filter((id) => state.sources.has(id));
  if (view.chosen) {
    state.chosen = { pane: "target", id: view.chosen };
  }
  viewListeners.forEach((listener) => listener(view));
  announce(Boolean(view.chosen));
}

/**
 * @template {{id: string, members?: Field[]}} Field
 * @param {Field | null} field
 * @param {Map<string, Field>} all
 */
function byIDs(field, all = new Map()) {
  if (field) {
    all.set(field.id, field);
    field.members?.forEach((member) => byIDs(member, all));
  }
  return all;
}

/** @param {boolean} isNew */
function announce(isNew) {
  choiceListeners.forEach((listener) => listener(isNew));
}

/**
 * @param {Pane} pane
 * @param {string} id
 */
export function choose(pane, id) {
  state.chosen = { pane, id };
  announce(true);
}

/** @param {string[]} ids */
export function pick(ids) {
  state.picked = ids;
  announce(false);
}

/** @param {Pane} pane */
export function chosenIn(pane) {
  return state.chosen?.pane === pane ? state.chosen.id : "";
}

/** Returns the chosen target, or those that read the chosen source. */
export function litTargets() {
  const source = chosenIn("source");
  return [...state.targets.values()].filter((t) => t.id === chosenIn("target") || t.reads?.includes(source));
}

export function litClauses() {
  const source = chosenIn("source");
  return state.view?.picture.clauses.filter((c) => c.key === chosenIn("clause") || c.reads?.includes(source)) ?? [];
}

/** Returns the IDs of the sources that the chosen target or clause reads. */
export function litSources() {
  return chosenIn("source") ? [] : [...litTargets(), ...litClauses()].flatMap((reader) => reader.reads ?? []);
}

/**
 * Gives a field the text of the view, unless that would take away what is being typed.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
export function showIn(field, text) {
  if (field.value !== text && !(state.isTyping && field === document.activeElement)) {
    field.value = text;
  }
}
