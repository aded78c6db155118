// Dragging a source onto a target.

import { connect } from "./actions.js";
import { byID } from "./dom.js";
import { ADDER } from "./rows.js";
import { pick, state } from "./state.js";
import { curve } from "./wires.js";

/** @import { Tree } from "./tree.js" */

/** How far the pointer moves before a press is a drag. */
const SLACK = 5;
/** How near to an end of the targets the pointer scrolls them. */
const EDGE = 24;

const wire = byID("drag-wire", SVGPathElement);

/**
 * @param {Tree} sources
 * @param {Tree} targets
 */
export function enableDragging(sources, targets) {
  sources.element.addEventListener("pointerdown", (press) => {
    const isOnRow = press.target instanceof Element && press.target.closest(".row");
    if (press.button === 0 && isOnRow && !press.defaultPrevented) {
      follow(press, sources, targets);
    }
  });
}

/**
 * Follows the pointer from a press until it is released, or Escape is pressed.
 * @param {PointerEvent} press
 * @param {Tree} sources
 * @param {Tree} targets
 */
function follow(press, sources, targets) {
  const id = sources.active;
  const ending = new AbortController();
  const until = { signal: ending.signal };
  let pointer = press;
  let isDragging = false;

  function aim() {
    const box = targets.element.getBoundingClientRect();
    const { clientX: x, clientY: y } = pointer;
    const isInside = x >= box.left - EDGE && x <= box.right && y >= box.top && y <= box.bottom;
    return isInside ? targets.idAt(y) || ADDER : "";
  }

  function frame() {
    if (ending.signal.aborted) {
      return;
    }
    scrollAtEdges(targets.element, pointer);
    const from = sources.element.getBoundingClientRect();
    const y = from.top + (sources.heightOf(id) ?? 0) - sources.element.scrollTop;
    wire.setAttribute("d", curve(from.right - 10, y, pointer.clientX, pointer.clientY));
    targets.mark({ aimed: [aim()] });
    requestAnimationFrame(frame);
  }

  function end() {
    ending.abort();
    wire.removeAttribute("d");
    document.body.classList.remove("dragging");
    targets.mark({ aimed: [] });
  }

  addEventListener("pointermove", (event) => {
    pointer = event;
    if (!isDragging && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK) {
      isDragging = true;
      document.body.classList.add("dragging");
      frame();
    }
  }, until);
  addEventListener("pointerup", (event) => {
    pointer = event;
    const target = aim();
    end();
    if (isDragging && target) {
      const carried = state.picked.includes(id) ? state.picked : [id];
      pick([]);
      void connect(carried, target, event.shiftKey).then(() => targets.element.focus());
    }
  }, until);
  addEventListener("pointercancel", end, until);
  addEventListener("keydown", (event) => event.key === "Escape" && end(), until);
}

/**
 * @param {HTMLElement} tree
 * @param {PointerEvent} pointer
 */
function scrollAtEdges(tree, { clientX: x, clientY: y }) {
  const box = tree.getBoundingClientRect();
  if (x >= box.left && x <= box.right) {
    const above = Math.max(0, box.top + EDGE / 3 - y);
    const below = Math.max(0, y - box.bottom + EDGE / 3);
    tree.scrollTop += (below - above) / 2;
  }
}
