// A tree of fields that can be folded, searched and walked by keys. Only the rows in sight are elements.

import { byID, make, onKey } from "./dom.js";

export const ROW_HEIGHT = 26;
const SPARE_ROWS = 8;
const DEEPEST_INDENT = 8;

/** @typedef {{id: string, name: string, members?: Field[]}} Field */

/**
 * @typedef {object} Behaviour
 * @property {(id: string) => HTMLElement} render makes a field's row
 * @property {(id: string) => void} choose
 * @property {() => void} moved is told that rows have changed their places on the screen
 */

export class Tree {
  /** The ID of the row that keys act on. */
  active = "";

  /** @type {Field[]} */
  #roots = [];
  /** @type {{field: Field, depth: number}[]} those that neither a fold nor the search hides */
  #rows = [];
  /** @type {Map<string, number>} the index of each row, and for a field in a fold that of the fold */
  #places = new Map();
  /** @type {Map<string, string>} */
  #parents = new Map();
  /** @type {Set<string>} */
  #folded = new Set();
  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();
  /** @type {Record<string, string[]>} the IDs of the rows that have a class */
  #marks = {};
  #canvas = make("div", "rows");
  #behaviour;
  #foldButton;

  /**
   * @param {string} name begins the IDs of the tree's elements
   * @param {Behaviour} behaviour
   */
  constructor(name, behaviour) {
    this.#behaviour = behaviour;
    this.element = byID(`${name}-tree`, HTMLElement);
    this.search = byID(`${name}-search`, HTMLInputElement);
    this.#foldButton = byID(`${name}-fold`, HTMLButtonElement);
    this.element.append(this.#canvas);
    this.element.addEventListener("scroll", () => this.#paint());
    this.element.addEventListener("keydown", (event) => this.#walk(event));
    this.element.addEventListener("pointerdown", (event) => this.#press(event));
    this.element.addEventListener("focus", () => this.#enter());
    this.search.addEventListener("input", () => this.#find());
    this.search.addEventListener("keydown", (event) => {
      onKey(event, { Enter: () => this.#goToMatch(), ArrowDown: () => this.#goToMatch() });
    });
    this.#foldButton.addEventListener("click", () => this.#foldAll());
    new ResizeObserver(() => this.#paint()).observe(this.element);
  }

  /** @param {Field[]} roots */
  show(roots) {
    this.#roots = roots;
    this.#layOut();
  }

  /** @param {Record<string, string[]>} marks the IDs of the rows that get a class */
  mark(marks) {
    Object.assign(this.#marks, marks);
    this.#paint();
  }

  /**
   * Returns how far below the tree's upper edge a field's line ends, unless the search hides it.
   * @param {string} id
   */
  heightOf(id) {
    const index = this.#places.get(id);
    return index === undefined ? undefined : (index + 0.5) * ROW_HEIGHT;
  }

  /**
   * Returns the ID of the row at a height of the window, or "".
   * @param {number} y
   */
  idAt(y) {
    const index = Math.floor((y - this.#canvas.getBoundingClientRect().top) / ROW_HEIGHT);
    return this.#rows[index]?.field.id ?? "";
  }

  /**
   * Makes a field the active one, and brings it into sight.
   * @param {string} id
   */
  reveal(id) {
    this.active = id;
    const foldsBefore = this.#folded.size;
    for (let above = this.#parents.get(id); above; above = this.#parents.get(above)) {
      this.#folded.delete(above);
    }
    if (this.#folded.size < foldsBefore) {
      this.#layOut();
    }
    const middle = this.heightOf(id);
    if (middle !== undefined) {
      const lowest = middle + ROW_HEIGHT / 2 - this.element.clientHeight;
      this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), middle - ROW_HEIGHT / 2);
    }
    this.#paint();
  }

  /**
   * Scrolls to the first of some fields, unless one of them is in sight.
   * @param {string[]} ids
   */
  glimpse(ids) {
    const { scrollTop, clientHeight } = this.element;
    const heights = ids.flatMap((id) => this.heightOf(id) ?? []);
    if (heights[0] !== undefined && !heights.some((y) => y > scrollTop && y < scrollTop + clientHeight)) {
      this.element.scrollTop = heights[0] - clientHeight / 2;
    }
  }

  /** @param {Field} field */
  #matches(field) {
    const path = field.id.toLowerCase();
    return this.search.value.toLowerCase().split(/[\s.]+/).every((word) => path.includes(word));
  }

  #layOut() {
    this.#rows = [];
    this.#places.clear();
    this.#parents.clear();
    this.#elements.clear();
    this.#canvas.replaceChildren();
    this.#roots.forEach((root) => this.#add(root, 0));
    this.#canvas.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.#foldButton.textContent = this.#folded.size > 0 ? "Unfold all" : "Fold all";
    this.#paint();
  }

  /**
   * @param {Field} field
   * @param {number} depth
   */
  #add(field, depth) {
    const index = this.#rows.push({ field, depth }) - 1;
    for (const member of field.members ?? []) {
      this.#parents.set(member.id, field.id);
      if (this.#isFolded(field.id)) {
        this.#hide(member, index);
      } else {
        this.#add(member, depth + 1);
      }
    }
    const holdsNoMatch = this.#rows.length === index + 1;
    if (this.search.value && depth > 0 && holdsNoMatch && !this.#matches(field)) {
      this.#rows.pop();
    } else {
      this.#places.set(field.id, index);
    }
  }

  /**
   * @param {Field} field
   * @param {number} fold the index of the row that stands for it
   */
  #hide(field, fold) {
    this.#places.set(field.id, fold);
    for (const member of field.members ?? []) {
      this.#parents.set(member.id, field.id);
      this.#hide(member, fold);
    }
  }

  /** @param {string} id */
  #isFolded(id) {
    return this.#folded.has(id) && !this.search.value;
  }

  /** Keeps the elements that stay in sight, since a click is lost if its element is replaced. */
  #paint() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.element.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const leaving = this.#elements;
    this.#elements = new Map();
    this.#rows.slice(first, first + count).forEach(({ field, depth }, offset) => {
      const row = leaving.get(field.id) ?? this.#newRow(field, depth, first + offset);
      leaving.delete(field.id);
      this.#elements.set(field.id, row);
      for (const [name, ids] of Object.entries({ ...this.#marks, active: [this.active] })) {
        row.classList.toggle(name, ids.includes(field.id));
      }
      row.ariaSelected = String(field.id === this.active);
    });
    leaving.forEach((row) => row.remove());
    this.element.setAttribute("aria-activedescendant", this.#elements.get(this.active)?.id ?? "");
    this.#behaviour.moved();
  }

  /**
   * @param {Field} field
   * @param {number} depth
   * @param {number} index
   */
  #newRow(field, depth, index) {
    const row = this.#behaviour.render(field.id);
    row.id = `${this.element.id}-${index}`;
    row.dataset.id = field.id;
    row.role = "treeitem";
    row.ariaLevel = String(depth + 1);
    row.ariaExpanded = field.members ? String(!this.#isFolded(field.id)) : null;
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
    return this.#canvas.appendChild(row);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!(event.target instanceof Element) || !event.target.closest(".row")) {
      return;
    }
    const id = this.idAt(event.clientY);
    if (event.target.matches("[aria-expanded] .twisty")) {
      event.preventDefault(); // so that no drag begins
      this.#fold(id, !this.#folded.has(id));
    } else {
      this.#behaviour.choose(id);
    }
  }

  #enter() {
    if (this.element.matches(":focus-visible")) {
      this.#goTo(this.#places.get(this.active) ?? 0);
    }
  }

  /** @param {KeyboardEvent} event */
  #walk(event) {
    const at = this.#places.get(this.active) ?? 0;
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const isOpen = Boolean(this.#rows[at]?.field.members) && !this.#isFolded(this.active);
    const parent = this.#places.get(this.#parents.get(this.active) ?? "") ?? at;
    onKey(event, {
      ArrowDown: () => this.#goTo(at + 1),
      ArrowUp: () => this.#goTo(at - 1),
      PageDown: () => this.#goTo(at + page),
      PageUp: () => this.#goTo(at - page),
      Home: () => this.#goTo(0),
      End: () => this.#goTo(Infinity),
      ArrowLeft: () => (isOpen ? this.#fold(this.active, true) : this.#goTo(parent)),
      ArrowRight: () => (isOpen ? this.#goTo(at + 1) : this.#fold(this.active, false)),
      "/": () => this.search.select(),
    });
  }

  /** @param {number} index */
  #goTo(index) {
    const row = this.#rows[Math.max(0, Math.min(index, this.#rows.length - 1))];
    if (row) {
      this.#behaviour.choose(row.field.id);
    }
  }

  #find() {
    this.element.scrollTop = 0;
    this.#layOut();
  }

  #goToMatch() {
    const sought = this.search.value.toLowerCase();
    const exact = this.#rows.findIndex(({ field }) => field.name.toLowerCase() === sought);
    this.#goTo(exact >= 0 ? exact : this.#rows.findIndex(({ field }) => this.#matches(field)));
    this.element.focus();
  }

  /**
   * @param {string} id
   * @param {boolean} isFolded
   */
  #fold(id, isFolded) {
    if (isFolded) {
      this.#folded.add(id);
    } else {
      this.#folded.delete(id);
    }
    this.#layOut();
  }

  #foldAll() {
    const holders = [...this.#parents.values()].filter((id) => this.#parents.has(id));
    this.#folded = new Set(this.#folded.size > 0 ? [] : holders);
    this.#layOut();
  }
}
