// What every screen does. An element with `data-do` changes the game, and one with `data-part`
// opens a dialog; either sends its form's fields and its other `data-` attributes.

import "./home.js";
import "./queue.js";
import { follow, game, pause, revision, setOffline, show, side } from "./live.js";
import { newId, post, tell } from "./requests.js";

const DOUBLE_CLICK_MS = 350;
const DOUBLE_CLICK_PX = 8;
const { screen } = document.body.dataset;
const [dialog, elsewhere] = ["dialog", "elsewhere"].map((id) => document.getElementById(id));
let changing = 0;
let submitted = null;

/** Tries until this game's server answers. The request's id keeps a second try from counting twice. */
export async function change(action, fields = {}) {
  const request = { revision: revision(), request: newId(), ...fields, game: game(), side: side(), screen };
  changing += 1;
  let reply;
  while (!(reply = await post(`/do/${action}`, request).catch(() => null)) || reply.elsewhere) {
    setOffline(!reply);
    await pause();
  }
  changing -= 1;
  if (reply.revision) {
    dialog.close();
    document.dispatchEvent(new CustomEvent("changed", { detail: { action, fields } }));
    show(reply);
  }
  tell(reply.unfinished ? {} : reply);
  return reply;
}

// The second half of a double click lands on whatever the first has left there, and must do nothing.
let lastClick = { timeStamp: -Infinity };
function oneClickOnly(event) {
  const button = event.target.closest("button, [role=button]");
  if (!button || !event.isTrusted || !event.detail) return;
  const isNear = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < DOUBLE_CLICK_PX;
  if (isNear && (event.detail === 2 || event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else lastClick = event;
}
addEventListener("click", oneClickOnly, { capture: true });

async function open(part, fields) {
  const reply = await post(`/part/${part}`, { ...fields, game: game(), side: side() }).catch(() => ({ failure: "The table is not connected." }));
  if (!tell(reply)) return;
  dialog.innerHTML = reply.html;
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("[autofocus]");
  first?.focus();
  first?.select?.();
}

function encoded(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

async function carryOut(element, form) {
  const { do: action, part, confirm: question, waiting, ...data } = { ...form?.dataset, ...element.dataset };
  if (element.ariaBusy || (question && !confirm(question))) return;
  element.ariaBusy = "true";
  if (waiting) tell({ said: waiting });
  const fields = { ...(form && Object.fromEntries(new FormData(form))), ...data };
  for (const file of form?.querySelector("[type=file]")?.files ?? []) {
    fields[`file:${file.name}`] = await encoded(file);
  }
  submitted = form;
  await (action ? change(action, fields) : open(part, fields));
  element.ariaBusy = submitted = null;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-do], [data-part]")) return;
  event.preventDefault();
  carryOut(event.submitter ?? form, form);
});

document.addEventListener("click", ({ target }) => {
  const element = target.closest(":is([data-do], [data-part]):not(form)");
  if (element && !element.form) carryOut(element);
  if (target.closest("[data-print]")) print();
  if (target === dialog || target.closest("[data-close]")) dialog.close();
});

// A box with `data-filters` narrows the list below it, and Enter opens the first that is left.
const listed = () => [...document.querySelectorAll(".list > button")];

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filters]")) return;
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const each of listed()) {
    const text = each.textContent.toLowerCase();
    each.hidden = !words.every((word) => (/^\d+$/.test(word) ? each.dataset.entry === word : text.includes(word)));
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (dialog.open || screen === "play") return;
  if (key === "Escape" && !target.value && !document.querySelector(".typed-in")) location.assign(`/?game=${game()}`);
  if (!target.matches("[data-filters], .list > button")) return;
  const shown = listed().filter((each) => !each.hidden);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) shown[shown.indexOf(target) + step]?.focus();
  else if (key === "Enter" && !shown.includes(target)) shown[0]?.click();
  else return;
  event.preventDefault();
});
document.addEventListener("shown", () => dialog.open || document.querySelector("#view [autofocus]")?.focus());

// A redraw keeps what is typed in the other forms, what is unfolded, and the cursor.
document.addEventListener("input", ({ target }) => target.form?.classList.add("typed-in"));
document.addEventListener("redrawing", () => {
  const typedIn = [...document.querySelectorAll("#view form[id].typed-in")].filter((each) => each !== submitted);
  const unfolded = [...document.querySelectorAll("#view details[id][open]")];
  const focused = document.activeElement;
  const restore = () => {
    for (const old of typedIn) document.getElementById(old.id)?.replaceWith(old);
    for (const old of unfolded) document.getElementById(old.id)?.setAttribute("open", "");
    if (typedIn.includes(focused.form)) focused.focus();
  };
  document.addEventListener("shown", restore, { once: true });
});

let lastTold = "";
document.addEventListener("elsewhere", ({ detail }) => {
  if (detail !== lastTold) elsewhere.innerHTML = lastTold = detail;
});

follow(`/view/${screen}`, () => changing > 0);
