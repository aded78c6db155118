// The dialog of a section's format and options, which is made from their declarations.

import { openForm } from "./dialog.js";
import { fill, make, offer } from "./dom.js";
import { catalog, send } from "./server.js";
import { state } from "./state.js";

/** @import { Option, SectionName, View } from "./types.js" */

/**
 * @param {View} view
 * @param {SectionName} section
 * @param {string} key
 */
export function optionValue(view, section, key) {
  const { flags, written } = view.options[section];
  return flags[key] ?? written[key] ?? "";
}

/** @param {SectionName} section */
export async function showOptions(section) {
  const { common, byFormat } = (await catalog).sections[section];
  const table = make("div", "options");
  const fault = make("p", { className: "bad", role: "alert" });
  let listed = "";

  /** @param {View} view */
  function show(view) {
    fault.textContent = view.refusal ?? view.problems?.find((problem) => problem.fault)?.message ?? "";
    const found = section === "input" ? view.source?.format : view.preview?.format;
    const own = byFormat[optionValue(view, section, "format").toLowerCase() || (found ?? "")] ?? [];
    const options = new Map([...common.slice(0, 1), ...own, ...common.slice(1)].map((option) => [option.name, option]));
    if ([...options.keys()].join() !== listed) {
      listed = [...options.keys()].join();
      const focused = document.activeElement?.id;
      fill(table, ...[...options.values()].flatMap((option) => optionRow(view, section, option, show)));
      document.getElementById(focused ?? "")?.focus();
    }
  }

  if (state.view) {
    show(state.view);
    const title = section === "input" ? "Reading the input" : "Writing the output";
    openForm({ title, body: [table, fault], action: "Done" });
  }
}

/**
 * @param {View} view
 * @param {SectionName} section
 * @param {Option} option
 * @param {(view: View) => void} changed
 */
function optionRow(view, section, option, changed) {
  const isFlag = option.name in view.options[section].flags;
  const field = optionField(option, optionValue(view, section, option.name));
  field.id = `option-${option.name}`;
  field.disabled = isFlag || view.file.readOnly;
  field.addEventListener("change", async () => {
    changed(await send({ do: "option", section, key: option.name, text: field.value }, { isQuiet: true }));
  });
  const values = (option.values ?? []).map((value) => new Option(value));
  const suggestions = make("datalist", { id: `${field.id}-values` }, ...values);
  field.setAttribute("list", suggestions.id);
  return [
    make("label", { className: "mono", htmlFor: field.id }, option.name),
    field,
    make("span", "muted", isFlag ? "Set on the command line." : option.help, suggestions),
  ];
}

/**
 * @param {Option} option
 * @param {string} value
 */
function optionField(option, value) {
  if (!option.choice) {
    const properties = { className: "mono", value, placeholder: option.default, spellcheck: false };
    return value.includes("\n") ? make("textarea", properties) : make("input", properties);
  }
  const select = make("select", {});
  const absent = option.default ? `${option.default} (default)` : "(automatic)";
  offer(select, ["", ...option.values ?? []].map((choice) => [choice, choice || absent]), value.toLowerCase());
  return select;
}
