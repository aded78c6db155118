// Making and finding elements. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties or just the class
 * @param {...Child} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children with those that are not false or empty.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, action, properties) {
  return make("button", { type: "button", onclick: () => action(), ...properties }, label);
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byID(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page lacks #${id}`);
  }
  return element;
}

/**
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 */
export function offer(select, options, chosen) {
  const isCurrent = select.length === options.length &&
    options.every(([value, label], i) => select.options[i]?.value === value && select.options[i].text === label);
  if (!isCurrent) {
    fill(select, ...options.map(([value, label]) => new Option(label, value)));
  }
  select.value = chosen;
}

/**
 * Runs the action that a table has for a key, and reports whether there is one.
 * @param {KeyboardEvent} event
 * @param {Record<string, () => unknown>} actions by names such as "Enter", "Alt+ArrowUp" and "Ctrl+Shift+z"
 */
export function onKey(event, actions) {
  const hasControl = event.ctrlKey || event.metaKey;
  const isCharacter = event.key.length === 1;
  const name = [
    hasControl && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && (hasControl || !isCharacter) && "Shift",
    isCharacter ? event.key.toLowerCase() : event.key,
  ].filter(Boolean).join("+");
  const action = actions[name];
  if (!action || event.isComposing || event.defaultPrevented) {
    return false;
  }
  event.preventDefault();
  action();
  return true;
}

/** @param {string} path */
export function withoutFolders(path) {
  return path.slice(path.search(/[^/\\]+[/\\]?$/));
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}
