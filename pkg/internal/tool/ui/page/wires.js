// The lines between the trees.

import { byID } from "./dom.js";
import { chosenIn, state } from "./state.js";

/** @import { Tree } from "./tree.js" */

const canvas = byID("wires", SVGSVGElement);
const layers = {
  near: byID("wires-near", SVGPathElement),
  far: byID("wires-far", SVGPathElement),
  lit: byID("wires-lit", SVGPathElement),
};

/** A line whose other end is out of sight is only so long, since hundreds of them would hide the rest. */
const STUB = 22;

/**
 * Returns the path of a line that leaves and arrives level.
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 */
export function curve(x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} direction 1 for the right
 * @param {number} otherY
 */
function stub(x, y, direction, otherY) {
  return `M${x} ${y}q${direction * STUB} 0 ${direction * STUB} ${Math.sign(otherY - y) * STUB / 2}`;
}

/**
 * @param {Tree} sources
 * @param {Tree} targets
 */
export function drawWires(sources, targets) {
  const { width, height } = canvas.getBoundingClientRect();
  /** @param {number} y */
  const isInSight = (y) => y >= 0 && y <= height;
  /** @param {number} y */
  const nearEdge = (y) => Math.max(-STUB, Math.min(y, height + STUB));
  const paths = { near: new Set(), far: new Set(), lit: new Set() };
  for (const { from, to, isLit } of wires(sources, targets)) {
    if (isLit) {
      paths.lit.add(curve(0, nearEdge(from), width, nearEdge(to)));
    } else if (isInSight(from) && isInSight(to)) {
      paths.near.add(curve(0, from, width, to));
    } else if (isInSight(from)) {
      paths.far.add(stub(0, from, 1, to));
    } else if (isInSight(to)) {
      paths.far.add(stub(width, to, -1, from));
    }
  }
  layers.near.setAttribute("d", [...paths.near].join(""));
  layers.far.setAttribute("d", [...paths.far].join(""));
  layers.lit.setAttribute("d", [...paths.lit].join(""));
  canvas.classList.toggle("focused", paths.lit.size > 0);
}

/**
 * Yields each use of a source, with the heights of its ends as the trees are scrolled.
 * @param {Tree} sources
 * @param {Tree} targets
 */
function* wires(sources, targets) {
  const sourceTop = sources.element.scrollTop;
  const targetTop = targets.element.scrollTop;
  for (const target of state.targets.values()) {
    for (const source of target.reads ?? []) {
      const from = sources.heightOf(source);
      const to = targets.heightOf(target.id);
      if (from !== undefined && to !== undefined) {
        const isLit = source === chosenIn("source") || target.id === chosenIn("target");
        yield { from: from - sourceTop, to: to - targetTop, isLit };
      }
    }
  }
}
