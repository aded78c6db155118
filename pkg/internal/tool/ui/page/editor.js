// The mapping's text, with its faults.

import { byID, counted, fill, make, onKey } from "./dom.js";
import { hasUnsentText, sendTyped } from "./server.js";
import { choose, chosenIn, litClauses, litTargets, onChoice, onView, state } from "./state.js";

/** @import { Problem, View } from "./types.js" */

const LINE_HEIGHT = 19;
const LONGEST_COLOURED = 2000;
const TOKEN = /(?<comment>(?<=^|\s)#(?:\s.*)?$)|(?<placeholder>\{\{.*?\}\})|(?<key>(?<=^\s*(?:- )?)(?:"[^"]*"|[^\s:"#{[][^:]*)(?=:(?:\s|$)))/g;

const area = byID("editor-text", HTMLTextAreaElement);
const backdrop = byID("editor-lines", HTMLElement);
const problemList = byID("problems", HTMLElement);

/** @type {string[]} */
let lines = [];

/** Returns the ranges of lines that belong to what is chosen. */
function litLines() {
  const readers = state.view?.pictureStale ? [] : [...litTargets(), ...litClauses()];
  return readers.map((reader) => reader.lines).filter(([first]) => first > 0);
}

/** Colours the lines that are in sight. */
function paint() {
  const first = Math.floor(area.scrollTop / LINE_HEIGHT);
  const inSight = lines.slice(first, first + Math.ceil(area.clientHeight / LINE_HEIGHT) + 1);
  const lit = litLines();
  backdrop.style.translate = `0 ${first * LINE_HEIGHT - area.scrollTop}px`;
  backdrop.style.setProperty("--scroll-left", `${area.scrollLeft}px`);
  fill(backdrop, ...inSight.map((text, offset) => {
    const number = first + offset + 1;
    const problem = state.view?.problems?.find(({ line }) => line === number);
    const content = make("span", "content", problem?.fault && squiggle(text, problem), ...coloured(text));
    const line = make("div", "text-line", make("span", "number", String(number)), make("span", "window", content));
    line.classList.toggle("lit", lit.some(([from, to]) => from <= number && number <= to));
    line.classList.toggle(problem?.fault ? "fault" : "warning", Boolean(problem));
    return line;
  }));
}

/** @param {string} text */
function coloured(text) {
  const parts = [];
  let done = 0;
  for (const match of text.length > LONGEST_COLOURED ? [] : text.matchAll(TOKEN)) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name]);
    const isDoubt = kind === "comment" && match[0].includes("TODO");
    parts.push(text.slice(done, match.index), make("span", `token-${isDoubt ? "todo" : kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

/**
 * @param {string} text
 * @param {Problem} problem
 */
function squiggle(text, { before }) {
  const word = /^(?:\w+|.)/.exec(text.slice(before.length))?.[0] ?? "_";
  return make("span", "squiggle", text.slice(0, before.length), make("u", {}, word));
}

/** @param {number} line counts from 1 */
function scrollTo(line) {
  const top = (line - 1) * LINE_HEIGHT;
  if (top < area.scrollTop || top + 2 * LINE_HEIGHT > area.scrollTop + area.clientHeight) {
    area.scrollTop = top - area.clientHeight / 3;
  }
}

/**
 * Puts the caret on a line, after some of its text.
 * @param {number} line
 * @param {string} before
 */
export function goToLine(line, before) {
  const offset = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, before.length);
  area.focus();
  area.setSelectionRange(offset, offset);
  scrollTo(line);
}

/** @param {number} offset */
function lineAt(offset) {
  return area.value.slice(0, offset).split("\n").length;
}

/**
 * Replaces only what differs, which leaves the rest where it is on the screen, and puts the caret after it.
 * @param {string} text
 */
function replaceText(text) {
  const old = area.value;
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) {
    head++;
  }
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) {
    tail++;
  }
  const { scrollTop } = area;
  area.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, head > 0 ? "end" : "start");
  area.scrollTop = scrollTop;
  lines = text.split("\n");
  scrollTo(lineAt(head));
}

function typed() {
  lines = area.value.split("\n");
  paint();
  sendTyped(area, { do: "type", text: area.value });
}

function breakLine() {
  const before = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
  const indent = /^ */.exec(before)?.[0] + (before.endsWith(":") ? "  " : "");
  area.setRangeText(`\n${indent}`, area.selectionStart, area.selectionEnd, "end");
  area.scrollLeft = 0;
  scrollTo(lineAt(area.selectionStart));
  typed();
}

/** Chooses the innermost target that the caret is in. */
function chooseAtCaret() {
  const line = lineAt(area.selectionStart);
  const target = [...state.targets.values()].findLast(({ lines: [first, last] }) => first <= line && line <= last);
  if (target && target.id !== chosenIn("target") && !state.view?.pictureStale) {
    choose("target", target.id);
  }
}

/** @param {View} view */
function showProblems({ problems, text }) {
  const all = problems ?? [];
  const faults = all.filter(({ fault }) => fault).length;
  const status = byID("yaml-state", HTMLElement);
  status.className = faults > 0 ? "bad" : "warn";
  status.textContent = faults > 0 ? counted(faults, "fault") : counted(all.length, "warning");
  status.hidden = problemList.hidden = all.length === 0 || !text;
  fill(problemList, ...all.map(({ message, fault, line, before }) => make("button",
    { className: "entry", onclick: () => line > 0 && goToLine(line, before) },
    make("span", fault ? "bad" : "warn", line > 0 && make("span", "place", `Line ${line}`), message))));
}

export function startEditor() {
  area.addEventListener("input", typed);
  area.addEventListener("scroll", paint);
  area.addEventListener("click", chooseAtCaret);
  area.addEventListener("keyup", chooseAtCaret);
  area.addEventListener("keydown", (event) => !area.readOnly && onKey(event, { Enter: breakLine }));
  new ResizeObserver(paint).observe(area);
  onView((view) => {
    area.readOnly = view.file.readOnly;
    byID("yaml-title", HTMLElement).textContent = view.file.foreign ? "File" : "YAML";
    showProblems(view);
    if (area.value !== view.text && !hasUnsentText()) {
      replaceText(view.text);
    }
  });
  onChoice((isNew) => {
    const [first] = litLines();
    if (isNew && first && document.activeElement !== area) {
      scrollTo(first[0]);
    }
    paint();
  });
}
