// The entry line. The server reads it; this file knows only keys.

import { ask, change, dialog } from "./actions.js";
import { pause, revision } from "./live.js";
import "./page.js";
import { isText } from "./screens.js";
import * as queue from "./queue.js";
import { tell } from "./requests.js";

const [line, because, hints] = ["line", "because", "hints"].map((id) => document.getElementById(id));
const tabs = () => [...document.querySelectorAll("#inputs [data-input]")];
const shortcuts = () => JSON.parse(document.getElementById("turn")?.dataset.shortcuts ?? "[]");
const choices = () => [...hints.querySelectorAll(".choices [data-line]")];

const HABIT_MS = 600;
const TYPING_MS = 250;

let isSending = false;
let mending = null;
let typedAt = -Infinity;
let offered = "";
let selected;
let hinting = null;
let areHintsStale = false;
let shortcutAt = -Infinity;
let clicks = 0;
let picked = null;

let returned = null;
let unfinishedLine = "";

// While the game asks, lines are still entries, and wait. Only a choice of the ruling makes one an answer.
const [RULING, WAITING] = ["", "…"];
const isRuling = () => selected === RULING;
const isAsking = () => Boolean(document.getElementById("question"));

/** One request at a time, and none ahead of an entry: the hints catch up with the fastest typing. */
function showHints() {
  areHintsStale = true;
  return (hinting ??= catchUp().finally(() => (hinting = null)));
}

async function catchUp() {
  while (areHintsStale && !isSending) {
    areHintsStale = false;
    const reply = await ask("/part/hints", { input: selected ?? "", line: line.value });
    // While the server is down the choices stay, and a click on one waits.
    if (reply.isLost) {
      areHintsStale = true;
      await pause();
      continue;
    }
    hints.innerHTML = reply.html ?? "";
    showPicked();
    // A phone's keyboard would cover the cards.
    line.inputMode = hints.querySelector(".hand") && matchMedia("(pointer: coarse)").matches ? "none" : "";
  }
}

const items = () => [...hints.querySelectorAll(".picking [data-word]")];

/** The line cannot say which of two equal dice was clicked, so this page remembers. */
function showPicked() {
  if (picked?.line === line.value) items().forEach((each, place) => (each.ariaPressed = String(picked.flags[place])));
  for (const each of document.querySelectorAll("#board [data-item]")) {
    each.ariaPressed = String(each.dataset.move === selected && items()[each.dataset.item]?.ariaPressed === "true");
  }
}

function toggle(item) {
  const flags = items().map((each) => (each.ariaPressed === "true") !== (each === item));
  const words = items().filter((_, place) => flags[place]).map((each) => each.dataset.word);
  picked = { flags, line: item.parentElement.dataset.before + words.join(" ") };
  take({ dataset: picked });
  showPicked();
}

async function moveOnTheBoard({ dataset }) {
  if (dataset.move !== selected) {
    line.value = "";
    select(dataset.move);
  }
  await hinting;
  const item = items()[dataset.item];
  if (item) toggle(item);
}

function select(name) {
  if (name === RULING && !isRuling()) [unfinishedLine, line.value, mending] = [mending ? "" : line.value, "", null];
  if (name !== RULING && isRuling()) [line.value, because.value] = [unfinishedLine, ""];
  selected = name;
  const tab = tabs().find((each) => each.dataset.input === name);
  for (const each of tabs()) each.ariaPressed = String(each === tab);
  line.classList.toggle("shielded", Boolean(tab?.hasAttribute("data-shielded")));
  line.placeholder = isRuling() ? "Your answer, then Enter" : "";
  if (!isRuling() && document.activeElement === because) line.focus();
  because.hidden = !isRuling();
  showHints();
}

/** The dealer's choice of input stands for as long as the game offers the same ones. */
function reselect() {
  const names = tabs().map((each) => each.dataset.input);
  const isSame = offered === JSON.stringify(names);
  offered = JSON.stringify(names);
  select(isSame ? selected : tabs().find((each) => !each.hasAttribute("data-on-request"))?.dataset.input);
}

function send(action, text = "") {
  const isFirst = mending || !queue.waiting().length;
  // A spin that is owed need not wait for a ruling.
  const isAside = isAsking() && action === "enter" && ![RULING, WAITING].includes(selected);
  const input = isAside || (isFirst && !isAsking()) ? selected : null;
  const fields = { action, text, input, isAside, isShielded: line.classList.contains("shielded") };
  // An undo is of the last line typed. With none behind a held line or a question, it is of what came before.
  const isBehind = queue.waiting().some((each) => !each.isHeld && !each.revision);
  if ((action === "undo" && (mending || (isAsking() && !isBehind))) || (isAside && !mending)) queue.prepend(fields);
  else if (mending) queue.replace(mending, { ...fields, ousted: oustedBy(text) });
  else queue.append(fields);
  mending = null;
  drain();
}

/** A line that was turned down and is typed over, if the new one looks like another entry. */
function oustedBy(text) {
  const old = queue.waiting().find((each) => each.id === mending);
  const first = old?.text.toLowerCase().match(/\p{L}{3}/u)?.[0];
  return first && old.text.trim().includes(" ") && !old.isShielded && !text.toLowerCase().includes(first) ? old.text : "";
}

/** Lines go one at a time, in order. Those behind one that is turned down wait for it. */
async function drain() {
  if (isSending) return;
  isSending = true;
  for (let first; (first = queue.waiting()[0]) && !first.isHeld && queue.isSender(); ) {
    queue.takeOver();
    if (isAsking() && first.action !== "undo" && !first.isAside && !first.revision) break;
    const sent = { revision: revision(), ...first, input: first.input ?? selected ?? "" };
    queue.update(sent);
    const reply = await change(sent.action, { input: sent.input, line: sent.text, revision: sent.revision, request: sent.id });
    const text = reply.unfinished && sent.text ? `${sent.text.trimEnd()} ` : sent.text;
    const isLast = queue.waiting().length === 1;
    if (reply.revision || (isLast && !text)) queue.remove(sent.id);
    else queue.update({ ...sent, text, isHeld: true, reply });
    if (reply.unfinished) typedAt = -Infinity;
    if (reply.revision && sent.ousted) tell({ said: `This took the place of “${sent.ousted}”, which is not entered.` });
    if (reply.revision && tabs().slice(1).some((each) => each.dataset.input === selected && each.hasAttribute("data-once"))) select(tabs()[0].dataset.input);
  }
  isSending = false;
  offerHeld();
  showHints();
}

/** A line that was turned down comes back for mending, but never under the dealer's fingers. */
function offerHeld() {
  const [first] = queue.waiting();
  // Another tab has dealt with it, and Enter here would count it twice.
  if (mending && !queue.waiting().some((each) => each.id === mending)) {
    line.value = "";
    tell({});
  }
  if (mending !== first?.id) mending = null;
  if (!first?.isHeld || mending || isRuling() || (isAsking() && !first.isAside)) return;
  if (line.value || performance.now() - typedAt < TYPING_MS) return void setTimeout(offerHeld, TYPING_MS / 5);
  mending = first.id;
  line.value = first.text;
  const back = (returned = first.text && !first.reply.unfinished ? { text: first.text, words: [] } : null);
  if (!first.reply.unfinished) tell(first.reply);
  // Letters that spell out one of its choices do mend it.
  showHints().then(() => back && (back.words = choices().flatMap((each) => each.dataset.line.toLowerCase().match(/\p{L}+/gu) ?? [])));
}

/** The dealer may not have seen the line come back, so the next card must not be joined to it. */
function keepApart(text) {
  const more = text.slice(returned?.text.length);
  if (!mending || !returned || !text.startsWith(returned.text) || /^[\s,*+]/.test(more)) return void (returned = null);
  const word = (returned.text.match(/\p{L}*$/u)[0] + more).toLowerCase();
  const goesOn = /^\d[a-z]/i.test(text) && returned.text.length === 1;
  if (!more || goesOn || returned.words.some((each) => each.startsWith(word))) return;
  [mending, returned, line.value] = [null, null, line.value.slice(returned.text.length)];
}

/** The lines behind it may have counted on it, so the next one waits for Enter. */
function dismiss(id) {
  const [first, second] = queue.waiting();
  queue.takeOver();
  if (id === mending) line.value = "";
  typedAt = -Infinity;
  if (id === first?.id && second) queue.update({ ...second, isHeld: true, reply: { said: "This line is next. Enter sends it." } });
  queue.remove(id);
  tell({});
  drain();
}

async function rule() {
  if (document.activeElement !== because || !because.value.trim()) return because.focus();
  if (!(await change("rule", { line: line.value, because: because.value })).revision) return line.focus();
  // Another question may follow at once, and the next line may be a card again.
  offered = "";
  reselect();
  line.focus();
  drain();
}

function enter() {
  // A shortcut needs no Enter, and one pressed from habit must not spin a wheel.
  if (!line.value && performance.now() - shortcutAt < HABIT_MS) return;
  if (isRuling()) return rule();
  if (selected === undefined && tabs().length) return tell({ failure: "Choose what to enter first: click it, or press Tab." });
  const text = line.value;
  line.value = "";
  picked = null;
  send("enter", text);
}

function take(choice) {
  returned = null;
  line.value = choice.dataset.line ?? line.value;
  line.focus();
  return showHints();
}

function clear() {
  if (mending) return dismiss(mending);
  tell({});
  take({ dataset: { line: "" } });
}

function moveAmongChoices(step) {
  const all = choices();
  const place = all.findIndex((each) => each.ariaCurrent);
  const next = all.at((place < 0 && step < 0 ? -1 : place + step) % all.length);
  for (const each of all) each.ariaCurrent = each === next ? "true" : null;
  next?.scrollIntoView({ block: "nearest" });
}

async function complete() {
  const typed = line.value;
  await hinting;
  const choice = choices().find((each) => each.ariaCurrent) ?? choices()[0];
  // While lines wait, the choices are the question's answers and complete no card.
  if (choice && line.value === typed && selected !== WAITING) take(choice);
}

function nextInput() {
  const names = tabs().map((each) => each.dataset.input);
  select(names[(names.indexOf(selected) + 1) % names.length]);
}

/** What a key does, if it does more than type. */
function commandFor({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const marked = choices().find((each) => each.ariaCurrent);
  if (ctrlKey || metaKey || altKey) return null;
  if (key === "Escape") return clear;
  if (key === "ArrowDown" || key === "ArrowUp") return () => moveAmongChoices(key === "ArrowUp" ? -1 : 1);
  if (key === "Enter") return marked ? () => marked.click() : enter;
  if (key === "Tab" && !shiftKey) return line.value || (marked && selected !== WAITING) ? complete : nextInput;
  if (line.value) return null;
  if (key === "-") return () => send("undo");
  if (key === "/") return () => document.getElementById("correct")?.click();
  if (key === "?") return () => document.getElementById("why-last").click();
  return shortcuts().includes(key) ? () => ((shortcutAt = performance.now()), send("enter", key)) : null;
}

line.addEventListener("keydown", (event) => {
  typedAt = performance.now();
  if (line.value === returned?.text && shortcuts().includes(event.key)) keepApart(line.value + event.key);
  const command = event.isComposing ? null : commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A key that is held down must not undo a whole division.
  if (!event.repeat || event.key.startsWith("Arrow")) command();
});
line.addEventListener("pointerdown", () => (returned = null));
line.addEventListener("input", () => {
  keepApart(line.value);
  typedAt = performance.now();
  for (const each of choices()) each.ariaCurrent = null;
  showHints();
});

document.getElementById("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  enter();
});

document.addEventListener("click", async ({ target }) => {
  const tab = target.closest("#inputs [data-input]");
  const move = target.closest("#board [data-move]");
  const choice = target.closest("#hints button:not([data-part], [data-back], [data-word]), #board [data-line]");
  if (move) await moveOnTheBoard(move);
  if (target.closest("#hints [data-word]")) toggle(target.closest("[data-word]"));
  if (target.closest("[data-back]")) clear();
  if (target.closest("#queue")) line.focus();
  if (target.dataset.dismiss) dismiss(target.dataset.dismiss);
  if (target.matches("[data-first]") && queue.waiting()[0]?.isHeld) {
    queue.prepend({ action: "enter", text: "", isHeld: true, reply: { said: "This goes before the lines that wait." } });
    line.value = "";
    offerHeld();
  }
  if (tab) select(tab.dataset.input);
  if (choice && selected === WAITING) select(RULING);
  const turn = (clicks += Boolean(choice));
  if (tab || choice) await take(choice ?? tab);
  if (turn !== clicks) return;
  // A card may still get a mark or a name, so choosing a part of it does not enter it.
  const isComplete = hints.querySelector(".clear") && !hints.querySelector(".marks");
  if (choice && (isComplete || choice.matches(".reading button"))) enter();
});

// Undo first takes back a call that is half made.
function undoTheLine(event) {
  if (!event.target.closest("#undo") || !line.value) return;
  event.stopPropagation();
  clear();
}
document.addEventListener("click", undoTheLine, { capture: true });

// Whatever was clicked last, typing goes to the line. It closes a dialog that only explains.
document.addEventListener("keydown", (event) => {
  const goesOn = dialog.open && line.value && ["Enter", " ", "Backspace"].includes(event.key);
  if (!(isText(event) || goesOn) || event.target.matches("input, select") || (dialog.open && dialog.querySelector("[autofocus]"))) return;
  dialog.close();
  line.focus();
  if (!line.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, cancelable: true }))) event.preventDefault();
});
dialog.addEventListener("close", () => line.focus());
document.addEventListener("shown", reselect);
// A line that has been inserted further back no longer waits.
document.addEventListener("changed", ({ detail: { action, fields } }) => {
  const [first] = queue.waiting();
  if (action !== "edit" || !first?.isHeld || first.text.trim() !== fields.line) return;
  if (mending) [mending, line.value] = [null, ""];
  queue.remove(first.id);
});
// Another tab may have given the ruling that the lines wait for, or have mended one.
document.addEventListener("shown", () => queue.waiting().length && drain());
addEventListener("storage", drain);
reselect();
drain();
if (document.querySelector("#turn[data-apps-turn]") && !queue.waiting().length) change("enter", { opening: "" }).then(() => tell({}));
