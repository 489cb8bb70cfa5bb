// The entry line. The server reads it; this file knows only keys.

import { change, post, tell } from "./page.js";

const [line, because, hints, dialog] = ["line", "because", "hints", "dialog"].map((id) => document.getElementById(id));
const tabs = () => [...document.querySelectorAll("#inputs [data-input]")];
const choices = () => [...hints.querySelectorAll(".choices button")];

const HABIT_MS = 600;

const queue = [];
let offered = "";
let selected;
let hinting = null;
let areHintsStale = false;
let shortcutAt = -Infinity;

const isRuling = () => selected === "";

/** One request at a time, and none ahead of an entry: the hints catch up with the fastest typing. */
function showHints() {
  areHintsStale = true;
  return (hinting ??= catchUp().finally(() => (hinting = null)));
}

async function catchUp() {
  while (areHintsStale && !queue.length) {
    areHintsStale = false;
    const reply = await post("/part/hints", { input: selected ?? "", line: line.value }).catch(() => ({}));
    hints.innerHTML = reply.html ?? "";
  }
}

function select(name) {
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
  select(isSame ? selected : names[0]);
}

/** Lines go one at a time, in order. When one is turned down, those typed after it wait no more. */
async function send(action, text = "") {
  queue.push({ action, text, input: queue.length ? null : selected });
  if (queue.length > 1) return;
  while (queue.length) {
    const { action, text, input } = queue[0];
    const reply = await change(action, { input: input ?? selected ?? "", line: text });
    queue.shift();
    if (!reply.revision) giveBack(reply.unfinished && text ? `${text.trimEnd()} ` : text);
    else if (isRuling() && queue[0]?.action !== "undo") giveBack("");
  }
  showHints();
}

/** The line is not selected, so that the next card, typed blind, cannot quietly replace it. */
function giveBack(text) {
  const later = [...queue.splice(0).map((each) => each.text), line.value].filter(Boolean);
  if (later.length) document.getElementById("message").append(` Not entered: ${later.join(" | ")}`);
  line.value = text;
}

async function rule() {
  if (document.activeElement !== because || !because.value.trim()) return because.focus();
  if (!(await change("rule", { line: line.value, because: because.value })).revision) return line.focus();
  line.value = because.value = "";
  line.focus();
  showHints();
}

function enter() {
  // A shortcut needs no Enter, and one pressed from habit must not spin a wheel.
  if (!line.value && performance.now() - shortcutAt < HABIT_MS) return;
  if (isRuling()) return rule();
  const text = line.value;
  line.value = "";
  send("enter", text);
}

function take(choice) {
  line.value = choice.dataset.line ?? line.value;
  line.focus();
  return showHints();
}

function moveAmongChoices(step) {
  const all = choices();
  const place = all.findIndex((each) => each.ariaCurrent);
  const next = all.at((place < 0 && step < 0 ? -1 : place + step) % all.length);
  for (const each of all) each.ariaCurrent = each === next ? "true" : null;
  next?.scrollIntoView({ block: "nearest" });
}

async function complete() {
  await hinting;
  const choice = choices().find((each) => each.ariaCurrent) ?? choices()[0];
  if (choice) take(choice);
}

function nextInput() {
  const names = tabs().map((each) => each.dataset.input);
  select(names[(names.indexOf(selected) + 1) % names.length]);
}

/** What a key does, if it does more than type. */
function commandFor({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const marked = choices().find((each) => each.ariaCurrent);
  if (ctrlKey || metaKey || altKey) return null;
  if (key === "Escape") return () => (tell({}), take({ dataset: { line: "" } }));
  if (key === "ArrowDown" || key === "ArrowUp") return () => moveAmongChoices(key === "ArrowUp" ? -1 : 1);
  if (key === "Enter") return marked ? () => marked.click() : enter;
  if (key === "Tab" && !shiftKey) return line.value || marked ? complete : nextInput;
  if (line.value) return null;
  if (key === "-") return () => send("undo");
  if (key === "/") return () => location.assign("/entries");
  if (key === "?") return () => document.getElementById("why-last").click();
  const shortcuts = JSON.parse(document.getElementById("turn")?.dataset.shortcuts ?? "[]");
  return shortcuts.includes(key) ? () => ((shortcutAt = performance.now()), send("enter", key)) : null;
}

line.addEventListener("keydown", (event) => {
  const command = event.isComposing ? null : commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A key that is held down must not undo a whole division.
  if (!event.repeat || event.key.startsWith("Arrow")) command();
});
line.addEventListener("input", () => {
  for (const each of choices()) each.ariaCurrent = null;
  showHints();
});

document.getElementById("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  enter();
});

document.addEventListener("click", async ({ target }) => {
  const tab = target.closest("#inputs [data-input]");
  const choice = target.closest("#hints button");
  if (tab) select(tab.dataset.input);
  if (tab || choice) await take(choice ?? tab);
  // A card may still get a mark or a name, so choosing a part of it does not enter it.
  const isComplete = hints.querySelector(".clear") && !hints.querySelector(".marks");
  if (choice && (isComplete || choice.matches(".reading button"))) enter();
});

// Whatever was clicked last, typing goes to the line.
document.addEventListener("keydown", (event) => {
  const isText = event.key.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!isText || dialog.open || event.target.matches("input")) return;
  line.focus();
  if (!line.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, cancelable: true }))) event.preventDefault();
});
dialog.addEventListener("close", () => line.focus());
document.addEventListener("shown", reselect);
addEventListener("beforeunload", (event) => queue.length && event.preventDefault());
reselect();
