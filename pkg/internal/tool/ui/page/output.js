// What the mapping gives: for the chosen event, for the whole sample, the rejected, and beside the example.

import { byID, counted, fill, grouped, make, onKey, withoutFolders } from "./dom.js";
import { send } from "./server.js";
import { choose, chosenIn, onChoice, onView, showIn, state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Difference, Preview, Rejection } from "./types.js" */

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {(preview: Preview) => Child[]} body
 * @property {(preview: Preview) => string} note
 * @property {(preview: Preview) => Child} [tag]
 */

const tabList = byID("tabs", HTMLElement);
const body = byID("output-body", HTMLElement);
const number = byID("event-number", HTMLInputElement);

/** @type {Tab[]} */
const TABS = [
  { name: "Event", body: eventBody, note: ({ event }) => withoutFolders(event.place) },
  { name: "Sample", body: sampleBody, note: sampleNote, tag: ({ written }) => tag(written, "plain") },
  { name: "Rejected", body: rejectedBody, note: rejectedNote, tag: (p) => p.rejected > 0 && tag(p.rejected, "bad") },
  { name: "Example", body: exampleBody, note: () => "", tag: ({ differences }) => differencesTag(differences) },
];
let current = 0;

/**
 * @param {number} count
 * @param {string} kind
 */
function tag(count, kind) {
  return make("span", `tag ${kind}`, grouped(count));
}

/** @param {Difference[] | null} differences */
function differencesTag(differences) {
  return differences && (differences.length > 0 ? tag(differences.length, "warn") : make("span", "tag plain", "✓"));
}

/** @param {Preview} preview */
function eventBody({ event, binary, format, failure, rejected }) {
  if (event.count === 0) {
    const why = rejected > 0 ? "No event gets this far: see Rejected." : "No event of the sample gets this far.";
    return [make("p", failure ? "bad" : "muted", failure ?? why)];
  }
  if (event.rejection) {
    return [make("p", "bad", `This event is rejected. ${event.rejection}`)];
  }
  return [binary && binaryNote(format), make("pre", "written wrapped", ...withChosenValue(event.output))];
}

/** @param {string} format */
function binaryNote(format) {
  return make("p", "muted", `${format} is no text, so this shows its events as JSON.`);
}

/**
 * Marks the chosen target's value, where it follows its name or stands only once.
 * @param {string} text
 */
function withChosenValue(text) {
  const target = state.targets.get(chosenIn("target"));
  const value = target?.kind === "value" ? target.value?.replace(/^"|"$/g, "") : "";
  if (!target || !value) {
    return [text];
  }
  let line = 0;
  for (const lineText of text.split("\n")) {
    const name = lineText.indexOf(target.name.replace("@", ""));
    const at = lineText.indexOf(value, name < 0 ? 0 : name + target.name.length);
    if (at >= 0 && (name >= 0 || text.indexOf(value) === text.lastIndexOf(value))) {
      return [text.slice(0, line + at), make("mark", {}, value), text.slice(line + at + value.length)];
    }
    line += lineText.length + 1;
  }
  return [text];
}

/** @param {Preview} preview */
function sampleBody({ output, binary, format, failure, cut }) {
  return [
    failure && make("p", "bad", failure),
    binary && binaryNote(format),
    make("pre", { id: "sample-text", className: "written" }, output),
    cut && make("p", "muted", "The rest is not shown."),
  ];
}

/** @param {Preview} preview */
function sampleNote({ written, filtered, size }) {
  return [`${counted(written, "event")} written`, size, filtered > 0 && `${grouped(filtered)} filtered`]
    .filter(Boolean).join(" · ");
}

/** @param {Preview} preview */
function rejectedBody({ rejections }) {
  return rejections?.map(rejectedEntry) ?? [make("p", "muted", "No event of the sample is rejected.")];
}

/** @param {Preview} preview */
function rejectedNote({ rejected, rejections }) {
  const shown = rejections?.length ?? 0;
  return shown < rejected ? `The first ${shown} of ${grouped(rejected)}` : "";
}

/**
 * @param {Rejection} rejection
 * @param {number} index
 */
function rejectedEntry({ place, message, event }, index) {
  return make("button", { className: "entry", onclick: () => send({ do: "rejected", index }) },
    make("span", "bad", message),
    make("span", "clipped", make("span", "place", withoutFolders(place)), make("code", "muted", event)));
}

/** @param {Preview} preview */
function exampleBody({ differences }) {
  if (!differences) {
    return [make("p", "muted", "With an example of the output, this lists what still differs from it.")];
  }
  if (differences.length === 0) {
    return [make("p", "good", "Nothing differs from the example.")];
  }
  return differences.map(differenceEntry);
}

/** @param {Difference} difference */
function differenceEntry({ field, target, want, got, note }) {
  /**
   * @param {string} whose
   * @param {string} text
   */
  const side = (whose, text) =>
    make("span", "versus", make("span", "place", whose), make("code", {}, text || "nothing"));
  return make("button", { className: "entry", onclick: () => target && choose("target", target) },
    make("span", {}, make("code", "warn", field), " ", make("span", "muted", note)),
    want && side("Example", want),
    (want || got) && side("Output", got));
}

function render() {
  const preview = state.view?.preview;
  const tab = TABS[current];
  TABS.forEach(({ name, tag: tagOf }, i) => {
    const element = byID(`tab-${name.toLowerCase()}`, HTMLElement);
    element.ariaSelected = String(i === current);
    element.tabIndex = i === current ? 0 : -1;
    fill(element, name, preview && tagOf?.(preview));
  });
  const focused = [...body.children].findIndex((child) => child === document.activeElement);
  const waiting = `The output appears once ${state.view?.stale ? "the mapping has no fault" : "there is a sample"}.`;
  fill(body, ...(preview && tab ? tab.body(preview) : [make("p", "muted", waiting)]));
  /** @type {HTMLElement | undefined} */ (body.children[focused])?.focus();
  const note = state.view?.stale ? "From before the fault" : preview && tab?.note(preview);
  byID("output-note", HTMLElement).textContent = preview ? note ?? "" : "";
  byID("pager", HTMLElement).hidden = !preview?.event.count;
  byID("event-count", HTMLElement).textContent = `of ${grouped(preview?.event.count ?? 0)}`;
  showIn(number, String((preview?.event.index ?? 0) + 1));
}

/** @param {number} index */
function open(index) {
  current = (index + TABS.length) % TABS.length;
  render();
  body.scrollTo(0, 0);
  /** @type {HTMLElement | undefined} */ (tabList.children[current])?.focus();
}

/** @param {number} step */
export function turnEvent(step) {
  number.value = String(Math.max(1, Math.min(Number(number.value) + step, state.view?.preview?.event.count ?? 1)));
  void send({ do: "event", index: Number(number.value) - 1 });
}

export function startOutput() {
  fill(tabList, ...TABS.map(({ name }, i) =>
    make("button", { id: `tab-${name.toLowerCase()}`, role: "tab", onclick: () => open(i) })));
  tabList.addEventListener("keydown", (event) => {
    onKey(event, { ArrowLeft: () => open(current - 1), ArrowRight: () => open(current + 1) });
  });
  byID("previous-event", HTMLElement).addEventListener("click", () => turnEvent(-1));
  byID("next-event", HTMLElement).addEventListener("click", () => turnEvent(1));
  number.addEventListener("change", () => send({ do: "event", index: (parseInt(number.value) || 1) - 1 }));
  onView(render);
  onChoice((isNew) => {
    if (isNew && TABS[current]?.body === eventBody) {
      render();
      body.querySelector("mark")?.scrollIntoView({ block: "nearest" });
    }
  });
}
