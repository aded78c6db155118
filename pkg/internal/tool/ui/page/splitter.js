// The borders that can be dragged, or moved by the arrow keys.

import { byID, onKey } from "./dom.js";

const LEAST = 15;
const MOST = 70;

/**
 * @param {string} id
 * @param {string} property holds the percentage of the parent that lies after the border
 */
export function enableSplitter(id, property) {
  const border = byID(id, HTMLElement);
  const root = document.documentElement;
  const share = () => parseFloat(getComputedStyle(root).getPropertyValue(property));
  /** @param {number} percentage */
  function resize(percentage) {
    root.style.setProperty(property, `${Math.max(LEAST, Math.min(percentage, MOST))}%`);
    border.ariaValueNow = String(Math.round(share()));
  }

  resize(share());
  border.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    border.setPointerCapture(event.pointerId);
  });
  border.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const box = border.parentElement?.getBoundingClientRect();
    if (box && border.hasPointerCapture(pointerId)) {
      const isUpright = border.ariaOrientation === "vertical";
      resize(100 * (isUpright ? (box.right - clientX) / box.width : (box.bottom - clientY) / box.height));
    }
  });
  const grow = () => resize(share() + 3);
  const shrink = () => resize(share() - 3);
  border.addEventListener("keydown", (event) => {
    onKey(event, { ArrowLeft: grow, ArrowUp: grow, ArrowRight: shrink, ArrowDown: shrink });
  });
}
