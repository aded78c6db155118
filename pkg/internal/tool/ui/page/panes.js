// The two trees, and what keys and clicks do in them.

import { addField, connect, disconnect, move, remove } from "./actions.js";
import { make, onKey } from "./dom.js";
import { enableDragging } from "./drag.js";
import { focusExpression, focusName } from "./inspector.js";
import { ADDER, adderRow, sourceRow, targetRow } from "./rows.js";
import { choose, chosenIn, litSources, litTargets, onChoice, onView, pick, state } from "./state.js";
import { Tree } from "./tree.js";
import { drawWires } from "./wires.js";

/** @type {Set<string>} */
let usedSources = new Set();
let areWiresDue = false;

const sources = new Tree("source", {
  render(id) {
    const source = state.sources.get(id);
    return source ? sourceRow(source, usedSources.has(id)) : make("div", "row");
  },
  choose: (id) => choose("source", id),
  moved: redrawWires,
});

const targets = new Tree("target", {
  render(id) {
    const target = state.targets.get(id);
    return target ? targetRow(target) : adderRow();
  },
  choose: (id) => choose("target", id),
  moved: redrawWires,
});

/** Draws once, however many things have moved, and before the browser shows them. */
function redrawWires() {
  if (!areWiresDue) {
    areWiresDue = true;
    queueMicrotask(() => {
      areWiresDue = false;
      drawWires(sources, targets);
    });
  }
}

/** @param {string} id */
function togglePick(id) {
  pick(state.picked.includes(id) ? state.picked.filter((other) => other !== id) : [...state.picked, id]);
}

function carryToTarget() {
  if (!state.picked.includes(sources.active)) {
    togglePick(sources.active);
  }
  targets.element.focus();
}

/** @param {boolean} replaces */
async function putDown(replaces) {
  const { picked } = state;
  pick([]);
  sources.element.focus(); // where the next field is fetched from
  await connect(picked, targets.active, replaces);
}

function activate() {
  if (state.picked.length > 0) {
    void putDown(false);
  } else if (targets.active === ADDER) {
    addField(ADDER);
  } else {
    focusExpression();
  }
}

export function startPanes() {
  onView(({ picture }) => {
    usedSources = new Set([...state.targets.values(), ...picture.clauses].flatMap((reader) => reader.reads ?? []));
    const canAdd = picture.target.kind !== "value" && !picture.target.locked;
    sources.show(picture.source ? [picture.source] : []);
    targets.show(canAdd ? [picture.target, { id: ADDER, name: "" }] : [picture.target]);
  });
  onChoice(light);
  enableDragging(sources, targets);

  sources.element.addEventListener("keydown", (event) => onKey(event, {
    " ": () => togglePick(sources.active),
    Enter: carryToTarget,
    Escape: () => pick([]),
  }));
  sources.element.addEventListener("click", (event) => {
    if ((event.ctrlKey || event.metaKey) && sources.idAt(event.clientY)) {
      togglePick(sources.active);
    }
    glimpseReaders();
  });
  sources.element.addEventListener("keyup", (event) => event.key.startsWith("Arrow") && glimpseReaders());
  sources.element.addEventListener("dblclick", (event) => {
    if (event.target instanceof Element && event.target.matches(".row, .row :not(.twisty)")) {
      void connect([sources.active], ADDER, false);
    }
  });

  targets.element.addEventListener("keydown", (event) => onKey(event, {
    Enter: activate,
    "Shift+Enter": () => state.picked.length > 0 && putDown(true),
    Escape: () => pick([]),
    F2: focusName,
    "+": () => addField(targets.active),
    Backspace: () => disconnect(targets.active),
    Delete: () => remove(targets.active),
    "Alt+ArrowUp": () => move(targets.active, -1),
    "Alt+ArrowDown": () => move(targets.active, 1),
  }));
  targets.element.addEventListener("click", (event) => {
    const id = targets.idAt(event.clientY);
    if (id === targets.active && (state.picked.length > 0 || id === ADDER || event.detail === 2)) {
      activate();
    }
  });
}

/** @param {boolean} isNew */
function light(isNew) {
  const source = chosenIn("source");
  const target = chosenIn("target");
  const readers = litTargets().map(({ id }) => id);
  sources.mark({ chosen: [source], lit: litSources(), picked: state.picked });
  targets.mark({ chosen: [target], lit: readers });
  if (!isNew) {
    return;
  }
  if (source) {
    sources.reveal(source);
  } else if (target) {
    targets.reveal(target);
  }
  // One who is fetching fields has put the sources where they want them.
  if (state.picked.length === 0 && document.activeElement !== sources.element) {
    sources.glimpse(litSources());
  }
}

function glimpseReaders() {
  if (state.picked.length === 0 && chosenIn("source")) {
    targets.glimpse(litTargets().map(({ id }) => id));
  }
}
