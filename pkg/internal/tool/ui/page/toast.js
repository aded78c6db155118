// A short message that goes away by itself.

import { byID } from "./dom.js";

const element = byID("toast", HTMLElement);
let timer = 0;

/**
 * @param {string} text
 * @param {boolean} isBad
 */
export function toast(text, isBad) {
  element.textContent = sentence(text);
  element.className = isBad ? "bad" : "";
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), Math.max(2000, 70 * text.length));
}

/**
 * Begins one of the server's messages with a capital, unless its first word may be a name.
 * @param {string} text
 */
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
