// Dialogs.

import { button, make } from "./dom.js";
import { sentence } from "./toast.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Form
 * @property {string} title
 * @property {Child[]} body
 * @property {string} action is the label of the main button
 * @property {() => Promise<{refusal?: string}>} [submit] Without it, the main button only closes the dialog.
 */

/**
 * Shows a dialog until it is dismissed, or what it submits has not been refused.
 * @param {Form} form
 */
export function openForm({ title, body, action, submit }) {
  const dialog = make("dialog", { ariaLabel: title });
  const refusal = make("p", { className: "bad", role: "alert" });
  const buttons = make("div", "line",
    make("span", "spacer"),
    submit && button("Cancel", () => dialog.close()),
    make("button", "primary", action));
  const form = make("form", {}, make("h2", {}, title), ...body, refusal, buttons);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") { // a second Enter would do it twice
      return;
    }
    form.ariaBusy = "true";
    const outcome = await submit?.();
    form.ariaBusy = "false";
    refusal.textContent = sentence(outcome?.refusal ?? "");
    if (!outcome?.refusal) {
      dialog.close();
    }
  });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
