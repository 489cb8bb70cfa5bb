// The rules desk, beyond what it shares with the table. `data-edit` edits in place.

import { ask, change, dialog, fieldsOf, keepUp, open } from "./actions.js";
import { startEditor } from "./desk-editor.js";
import { editInPlace } from "./desk-in-place.js";
import { tell } from "./requests.js";

const REDRAW_MS = 400;
const TRIAL_MS = 700;
let [redraws, trials] = [0, 0];

document.addEventListener("acting", () => {
  redraws += 1;
  trials += 1;
});

/** A form with `data-redraw` goes on from each answer. Only the latest drawing counts. */
async function redraw(form, field, delay) {
  const own = (redraws += 1);
  form.classList.add("stale");
  await new Promise((resolve) => setTimeout(resolve, delay));
  const isWanted = () => own === redraws && dialog.open;
  if (isWanted()) await open(form.dataset.redraw, fieldsOf(form), isWanted);
  if (isWanted()) focusOn(dialog.querySelector("form").elements[field]);
}

/** A whole sentence is tried on a case. Its fields keep their place while the outcome is redrawn. */
async function tryOut(form, field, delay) {
  const own = (trials += 1);
  await new Promise((resolve) => setTimeout(resolve, delay));
  const isWanted = () => own === trials && form.isConnected && dialog.open;
  const reply = isWanted() && (await ask("/part/trial", fieldsOf(form)));
  if (!isWanted()) return;
  const place = form.querySelector("#trial");
  if (reply.problem) (place.querySelector(".outcomes") ?? place).innerHTML = reply.problem;
  else place.innerHTML = reply.html ?? "";
  focusOn(form.elements[field]);
}

function focusOn(box) {
  box?.focus();
  box?.setSelectionRange?.(box.value.length, box.value.length);
}

function search() {
  const words = document.querySelector("[data-search]")?.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words) return;
  const parts = [...document.querySelectorAll("#view > .paper")];
  for (const part of parts) {
    const text = [...part.querySelectorAll(":scope > :not(.tools)")].map((each) => each.textContent).join(" ").toLowerCase();
    part.hidden = !words.every((word) => text.includes(word));
  }
  document.getElementById("unfound").hidden = parts.some((part) => !part.hidden);
}

document.addEventListener("click", ({ target }) => {
  const element = target.closest(".editing, [data-edit], button");
  if (target.closest("#message")) tell({});
  else if (element?.matches("[data-edit]")) editInPlace(element);
  else if (element?.matches("[data-copy]")) {
    document.querySelector("textarea[readonly]").select();
    tell({ said: document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy." });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".editable")) return;
  event.preventDefault();
  editInPlace(event.target);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-search]")) search();
  if (target.matches("[data-go]")) location.assign(target.value);
  const next = target.closest("#trial") ? tryOut : redraw;
  if (target.form?.dataset.redraw) next(target.form, target.name, target.matches("input") ? REDRAW_MS : 0);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-autosave]")) change(target.form.dataset.do, fieldsOf(target.form));
});

document.addEventListener("shown", search);
document.addEventListener("shown", () => {
  for (const box of document.querySelectorAll(".wide")) {
    const row = [...box.querySelectorAll("tr.drafted")].at(-1);
    if (row && !box.scrollTop) box.scrollTop = row.offsetTop - box.clientHeight / 2;
  }
});
dialog.addEventListener("drawn", () => dialog.querySelector(".editor") && startEditor(dialog.querySelector("form")));
dialog.addEventListener("drawn", () => dialog.querySelector("#trial") && tryOut(dialog.querySelector("form"), "", TRIAL_MS));

keepUp(() => document.querySelector("#view [data-pending]"));
