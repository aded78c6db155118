// Completing paths and functions in the field of an expression.

import { byID, fill, make, onKey } from "./dom.js";
import { catalog, pathsFor } from "./server.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */
/** @typedef {{text: string, label: string, help: string, isFunction?: boolean}} Candidate */

const MOST_SHOWN = 40;
const WORD_BEFORE_CARET = /(?:`[^`]*`|\[\*\]|[\p{L}\p{N}_$@#.-])*$/u;

const list = byID("completions", HTMLElement);
list.addEventListener("pointerdown", (event) => event.preventDefault()); // which would take the focus

/**
 * @param {Field} field
 * @param {() => string} target gives the ID of the target whose paths it has, or "each"
 */
export function enableCompletion(field, target) {
  /** @type {Promise<Candidate[]> | undefined} */
  let known;
  /** @type {Candidate[]} */
  let shown = [];
  let active = 0;

  /** @param {boolean} isAskedFor */
  async function suggest(isAskedFor) {
    known ??= candidates(target());
    const all = await known;
    if (field === document.activeElement) {
      const { word, followsPipe } = contextOf(field);
      const fitting = all.filter((c) => c.isFunction || !followsPipe);
      const isComplete = fitting.some((c) => c.text === word);
      show(isAskedFor || (word && !isComplete) ? matching(fitting, word) : [], 0);
    }
  }

  /**
   * @param {Candidate[]} offered
   * @param {number} index
   */
  function show(offered, index) {
    shown = offered;
    active = (index + shown.length) % shown.length;
    render(field, shown, active, accept);
  }

  /** @param {Candidate | undefined} candidate */
  function accept(candidate) {
    const { word, caret, followsPipe } = contextOf(field);
    const needsBracket = candidate?.isFunction && (!followsPipe || /,[^?…]*[,)]/.test(candidate.label));
    field.setRangeText(`${candidate?.text}${needsBracket ? "(" : ""}`, caret - word.length, caret, "end");
    field.dispatchEvent(new Event("input"));
  }

  field.addEventListener("input", (event) => (event.isTrusted ? suggest(false) : show([], 0)));
  field.addEventListener("focus", () => target() === "each" && !field.value && suggest(true));
  field.addEventListener("blur", () => {
    known = undefined;
    show([], 0);
  });
  /** @type {HTMLElement} */ (field).addEventListener("keydown", (event) => {
    onKey(event, shown.length === 0 ? { "Ctrl+ ": () => suggest(true) } : {
      ArrowDown: () => show(shown, active + 1),
      ArrowUp: () => show(shown, active - 1),
      Enter: () => accept(shown[active]),
      ...(field.value && { Tab: () => accept(shown[active]) }),
      Escape: () => show([], 0),
    });
  });
}

/** @param {Field} field */
function contextOf(field) {
  const caret = field.selectionStart ?? 0;
  const before = field.value.slice(0, caret);
  const isInQuotes = before.split("'").length % 2 === 0;
  const word = isInQuotes ? "" : WORD_BEFORE_CARET.exec(before)?.[0] ?? "";
  const followsPipe = /(?<!\|)\|\s*$/.test(before.slice(0, caret - word.length));
  return { caret, word: /^[\d.-]/.test(word) ? "" : word, followsPipe };
}

/**
 * @param {string} target
 * @returns {Promise<Candidate[]>}
 */
async function candidates(target) {
  const paths = (await pathsFor(target)).map((path) => ({ text: path, label: path, help: "" }));
  if (target === "each") {
    return paths;
  }
  const { functions, variables } = await catalog;
  return [
    ...paths,
    ...variables.map((name) => ({ text: `$${name}`, label: `$${name}`, help: "" })),
    ...functions.map((f) => ({ text: f.name, label: `${f.name}(${f.params})`, help: f.help, isFunction: true })),
  ];
}

/**
 * Returns the candidates that begin with a word, and then those that have a part which does.
 * @param {Candidate[]} all
 * @param {string} word
 */
function matching(all, word) {
  const sought = word.toLowerCase();
  const beginning = all.filter((c) => c.text.toLowerCase().startsWith(sought));
  const within = all.filter((c) => c.text.toLowerCase().replaceAll("@", ".").includes(`.${sought}`));
  return [...new Set([...beginning, ...within])].slice(0, MOST_SHOWN);
}

/**
 * @param {Field} field
 * @param {Candidate[]} shown
 * @param {number} active
 * @param {(candidate: Candidate) => void} accept
 */
function render(field, shown, active, accept) {
  list.hidden = shown.length === 0;
  fill(list, ...shown.map((candidate, i) => make("div",
    { id: `completion-${i}`, role: "option", ariaSelected: String(i === active), onclick: () => accept(candidate) },
    make("code", {}, candidate.label),
    make("span", { className: "muted", title: candidate.help }, candidate.help))));
  field.setAttribute("aria-activedescendant", list.hidden ? "" : `completion-${active}`);
  const box = field.getBoundingClientRect();
  const goesBelow = box.top < innerHeight / 2;
  list.style.left = `${box.left}px`;
  list.style.top = goesBelow ? `${box.bottom + 4}px` : "";
  list.style.bottom = goesBelow ? "" : `${innerHeight - box.top + 4}px`;
  list.children[active]?.scrollIntoView({ block: "nearest" });
}
