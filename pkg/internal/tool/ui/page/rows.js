// What a field looks like in its tree.

import { grouped, make } from "./dom.js";
import { state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Source, Target } from "./types.js" */

/** The ID of the last row of the targets, which stands for a field that is yet to be added. */
export const ADDER = "+";

/**
 * @param {string} name
 * @param {...Child} notes
 */
function nameCell(name, ...notes) {
  return make("span", "name", make("span", "twisty"), cell("label", name), ...notes);
}

/**
 * @param {string} className
 * @param {string | undefined} text
 */
function cell(className, text) {
  return make("span", { className, title: text ?? "" }, text);
}

/** @param {boolean} isUsed */
function port(isUsed) {
  return make("span", isUsed ? "port used" : "port");
}

/** @param {Source} source */
export function typeOf(source) {
  if (!source.list) {
    return source.type;
  }
  return source.members || !source.type ? "list" : `list of ${source.type}`;
}

/**
 * @param {Source} source
 * @param {boolean} isUsed
 */
export function sourceRow(source, isUsed) {
  const isRoot = source === state.view?.picture.source;
  const rootName = source.event ? "event" : "document";
  const type = typeOf(source);
  const name = nameCell(
    isRoot ? rootName : source.name,
    type !== "object" && make("span", "type", type),
    source.event && !isRoot && make("span", "tag", "each"),
  );
  const isExample = !source.inEvent || !source.value;
  const value = cell(isExample ? "value example" : "value", isExample ? source.example : source.value);
  return make("div", "row", name, value, port(isUsed));
}

/** @param {Target} target */
export function targetRow(target) {
  const { view } = state;
  const rejected = view?.preview?.rejections?.filter((r) => r.target === target.id).length ?? 0;
  const differs = !target.wanted && view?.preview?.differences?.some((d) => d.target === target.id);
  const isCounted = view?.preview?.rejected === view?.preview?.rejections?.length;
  const count = `${grouped(rejected)}${isCounted ? "" : "+"}`;
  const name = nameCell(
    target.name,
    ["each", "list"].includes(target.kind) && make("span", "type", "list"),
    rejected > 0 && make("span", { className: "tag bad", title: "Rejects events" }, count),
    differs && make("span", { className: "tag warn", title: "Differs from the example" }, "≠"),
  );
  const className = target.wanted ? "row wanted" : "row";
  return make("div", className, port(Boolean(target.reads)), name, expressionCell(target), valueCell(target));
}

/** @param {Target} target */
function expressionCell(target) {
  if (target.kind === "value" && !target.expression) {
    return cell("open", target.wanted ? "in the example" : "not connected");
  }
  const parts = [target.expression, target.each && `each ${target.each}`, target.if && `if ${target.if}`];
  return cell(problemOf(target)?.fault ? "expression bad" : "expression", parts.filter(Boolean).join(", "));
}

/** @param {Target} target */
function valueCell(target) {
  const problem = problemOf(target);
  if (target.failure || problem?.fault) {
    return cell("value bad", problem?.fault ? problem.message : target.failure);
  }
  return cell(problem ? "value warn" : "value", target.value);
}

/** @param {Target} target */
export function problemOf(target) {
  return state.view?.problems?.find((problem) => problem.target === target.id);
}

export function adderRow() {
  return make("div", "row adder", make("span", "name", "+ Add a field, or drop one here"));
}
