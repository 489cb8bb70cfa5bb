// The lines that are typed and not yet entered. They outlast a reload, and all tabs on a game share them.

import { game, side } from "./live.js";
import { newId } from "./requests.js";

// Two seats' links may be open in one browser.
const seat = location.search.includes("key=") ? `/${side()}` : "";
const PREFIX = `rulec queue ${game()}${seat} `;
const list = document.getElementById("queue");
// Each line has a key of its own, so that two tabs never write over each other's.
const unstored = new Map();
const SENDER = `rulec sender ${game()}${seat}`;
const tab = newId();
// The other screens only show the lines.
const canSend = document.body.dataset.screen === "play";

/** One tab sends the lines: the one that was last opened or typed in. */
export function takeOver() {
  try {
    localStorage.setItem(SENDER, tab);
  } catch {
    // With no storage, no other tab sees these lines.
  }
}

export function isSender() {
  try {
    return [null, tab].includes(localStorage.getItem(SENDER));
  } catch {
    return true;
  }
}

/**
 * Each has an `id`, its `order`, an `action` and its `text`. One that has been sent also has the
 * `revision` and the `input` that it was sent with, and one that was turned down `isHeld`, with the `reply`.
 */
export function waiting() {
  let stored = [];
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    stored = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  } catch {
    // The browser keeps nothing for this page, so its lines last until it closes.
  }
  return [...stored, ...unstored.values()].sort((one, other) => one.order - other.order);
}

export function update(line) {
  try {
    localStorage.setItem(PREFIX + line.id, JSON.stringify(line));
    unstored.delete(line.id);
  } catch {
    unstored.set(line.id, line);
  }
  draw();
}

export function remove(id) {
  if (!unstored.delete(id)) localStorage.removeItem(PREFIX + id);
  draw();
}

function add(fields, order) {
  takeOver();
  update({ ...fields, id: newId(), order });
}

export const append = (fields) => add(fields, (waiting().at(-1)?.order ?? 0) + 1);
export const prepend = (fields) => add(fields, (waiting()[0]?.order ?? 0) - 1);

export function replace(id, fields) {
  const order = waiting().find((each) => each.id === id)?.order ?? 0;
  takeOver();
  remove(id);
  add(fields, order);
}

function draw() {
  const items = waiting().map(({ id, action, text, isHeld, isShielded, revision }) => {
    const item = Object.assign(document.createElement("li"), { className: isHeld ? "held" : "" });
    const words = action === "undo" ? "undo" : isShielded ? "a hidden call" : text || "(Enter)";
    const dismiss = Object.assign(document.createElement("button"), { textContent: "✕", ariaLabel: `Dismiss ${words}`, tabIndex: -1 });
    dismiss.dataset.dismiss = id;
    // One that is on its way may be in the game already.
    item.append(words, (revision && !isHeld) || !canSend ? "" : dismiss);
    return item;
  });
  list.querySelector("ol").replaceChildren(...items);
  list.hidden = !items.length;
}

addEventListener("storage", draw);
addEventListener("pagehide", () => isSender() && !unstored.size && localStorage.removeItem(SENDER));
if (canSend) takeOver();
draw();
