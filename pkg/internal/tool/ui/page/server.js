// Talking to evmap. Commands go one at a time and in order, so each view follows from the one before.

import { chosenIn, show, state } from "./state.js";
import { toast } from "./toast.js";

/** @import { Catalog, Command, View } from "./types.js" */

/**
 * @typedef {object} Waiting
 * @property {Command} command
 * @property {Blob} [file] is sent in place of the command's text
 * @property {boolean} [isQuiet] says that the sender shows a refusal itself
 * @property {((view: View) => void)[]} senders
 */

/** @type {Waiting[]} While isSending, the first is on its way. One that could not be sent stays. */
const queue = [];
let isSending = false;

/** The server takes no larger request, and needs only the beginning of a text. */
const LARGEST_FILE = 64 << 20;

/**
 * Sends a command. It takes the place of one of the same burst that is still waiting.
 * @param {Command} command
 * @param {{file?: Blob, isQuiet?: boolean}} [how]
 * @returns {Promise<View>}
 */
export function send(command, how) {
  return new Promise((resolve) => {
    const last = queue.length > (isSending ? 1 : 0) ? queue.at(-1) : undefined;
    if (command.burst && last?.command.burst === command.burst) {
      last.command = command;
      last.senders.push(resolve);
    } else {
      queue.push({ command, ...how, senders: [resolve] });
    }
    void drain();
  });
}

/** Reports whether something has been typed that the server has not seen. */
export function hasUnsentText() {
  return queue.some(({ command }) => command.burst);
}

async function drain() {
  if (isSending) {
    return;
  }
  isSending = true;
  document.body.ariaBusy = "true";
  try {
    for (let next = queue[0]; next; next = queue[0]) {
      const view = await post(next);
      queue.shift();
      deliver(next, view);
    }
  } finally {
    isSending = false;
    document.body.ariaBusy = "false";
  }
}

/**
 * @param {Waiting} waiting
 * @returns {Promise<View>}
 */
async function post({ command, file }) {
  const query = new URLSearchParams({ as: command.key ?? "", name: command.name ?? "" });
  const body = file?.slice(0, LARGEST_FILE) ?? JSON.stringify({ ...command, revision: state.view?.revision });
  try {
    return await ask(file ? `api/file?${query}` : "api/command", { method: "POST", body });
  } catch (error) {
    if (file) { // which may be the cause, as a folder is
      queue.shift();
    }
    const silence = "evmap does not answer. If it has ended, copy your YAML from here.";
    toast(file ? "That file could not be read." : silence, true);
    throw error;
  }
}

/**
 * @param {Waiting} waiting
 * @param {View} view
 */
function deliver({ command, isQuiet, senders }, view) {
  if (command.do === "rename" && command.target && view.chosen) {
    followRename(command.target, view.chosen);
    view.chosen = chosenIn("target") === command.target ? view.chosen : ""; // the user may have moved on
  }
  show(view, Boolean(command.burst) || command.do === "look" || hasUnsentText());
  if (view.refusal && !isQuiet) {
    toast(view.refusal, true);
  } else if (view.notice) {
    toast(view.notice, false);
  }
  senders.forEach((resolve) => resolve(view));
}

/** @type {{target?: string}[]} */
const followers = [];

/**
 * Keeps something at its target when that is renamed, and so gets another ID.
 * @param {{target?: string}} follower
 */
export function followRenames(follower) {
  followers.push(follower);
}

/**
 * @param {string} from
 * @param {string} to
 */
function followRename(from, to) {
  for (const follower of [...followers, ...queue.map(({ command }) => command)]) {
    if (follower.target && `${follower.target}/`.startsWith(`${from}/`)) {
      follower.target = to + follower.target.slice(from.length);
    }
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function ask(path, request) {
  const response = await fetch(path, request);
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

/** @type {Promise<Catalog>} */
export const catalog = ask("api/catalog");

/**
 * @param {string} target
 * @returns {Promise<string[]>} what can complete a path in its expression
 */
export async function pathsFor(target) {
  return await ask(`api/paths?${new URLSearchParams({ target })}`) ?? [];
}

/** Keys that follow each other within so many milliseconds are undone together. */
const PAUSE = 1200;
const burst = { name: "", field: /** @type {Element | null} */ (null), time: 0 };

/**
 * Sends what has been typed into a field.
 * @param {Element} field
 * @param {Command} command
 */
export function sendTyped(field, command) {
  const now = performance.now();
  if (field !== burst.field || now - burst.time > PAUSE) {
    burst.name = crypto.randomUUID();
  }
  burst.field = field;
  burst.time = now;
  void send({ ...command, burst: burst.name });
}
