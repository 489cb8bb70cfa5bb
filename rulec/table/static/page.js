// What every screen does. An element with `data-do` changes the game, and one with `data-part`
// opens a dialog; either sends its form's fields and its other `data-` attributes.

import { follow, pause, revision, setOffline, show } from "./live.js";

const { screen } = document.body.dataset;
const dialog = document.getElementById("dialog");
let changing = 0;

export async function post(path, fields) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(fields) });
  if (response.ok || response.status === 422) return response.json();
  return { failure: response.status === 403 ? await response.text() : "That did not work. Every earlier entry is saved." };
}

/** Shows what a reply has to say, and tells whether it was a success. */
export function tell(reply) {
  const box = (dialog.open && dialog.querySelector(".message")) || document.getElementById("message");
  if (reply.problem) box.innerHTML = reply.problem;
  else box.textContent = reply.failure ?? reply.said ?? "";
  box.classList.toggle("failed", "problem" in reply || "failure" in reply);
  return !box.classList.contains("failed");
}

/** Tries until the server answers. The revision keeps a second try from counting twice. */
export async function change(action, fields = {}) {
  const request = { revision: revision(), ...fields, screen };
  changing += 1;
  let reply;
  while (!(reply = await post(`/do/${action}`, request).catch(() => null))) {
    setOffline(true);
    await pause();
  }
  changing -= 1;
  if (reply.revision) {
    dialog.close();
    show(reply);
  }
  tell(reply.unfinished ? {} : reply);
  return reply;
}

async function open(part, fields) {
  const reply = await post(`/part/${part}`, fields).catch(() => ({ failure: "The table is not connected." }));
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
  await (action ? change(action, fields) : open(part, fields));
  element.ariaBusy = null;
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
  if (key === "Escape" && !target.value) location.assign("/");
  if (!target.matches("[data-filters], .list > button")) return;
  const shown = listed().filter((each) => !each.hidden);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) shown[shown.indexOf(target) + step]?.focus();
  else if (key === "Enter" && !shown.includes(target)) shown[0]?.click();
  else return;
  event.preventDefault();
});
document.addEventListener("shown", () => dialog.open || document.querySelector("#view [autofocus]")?.focus());

follow(`/view/${screen}`, () => changing > 0);
