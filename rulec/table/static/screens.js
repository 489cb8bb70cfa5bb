// Printing, dialogs and lists, as the table's screens and the buyers' pages have them.

import { dialog } from "./actions.js";
import { tell } from "./requests.js";

export const isText = ({ key, ctrlKey, metaKey, altKey }) => key.length === 1 && key !== " " && !ctrlKey && !metaKey && !altKey;

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target === dialog) dialog.close();
});

dialog.addEventListener("drawn", () => {
  const first = dialog.querySelector("[autofocus]");
  first?.focus();
  first?.select?.();
});

// Whoever types a card over a preview has not seen it, so the card's Enter must not confirm it.
dialog.addEventListener("keydown", (event) => {
  if (!isText(event) || !event.target.matches("button[autofocus]")) return;
  event.target.blur();
  tell({ failure: "Nothing has been changed yet. Click the button to make this change, or press Esc." });
});

// A box with `data-filters` narrows the list below it, and Enter opens the first that is left.
const listed = () => [...document.querySelectorAll(".list > button")];

function narrow(box) {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const each of listed()) {
    const text = each.textContent.toLowerCase();
    each.hidden = !words.every((word) => (each.dataset.entry && /^\d+$/.test(word) ? each.dataset.entry === word : text.includes(word)));
  }
}
document.addEventListener("input", ({ target }) => target.matches("[data-filters]") && narrow(target));
document.addEventListener("shown", () => document.querySelectorAll("[data-filters]").forEach(narrow));
// The box has the focus, and may be typed in, before this script has loaded.
document.querySelectorAll("[data-filters]").forEach(narrow);

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (dialog.open) return;
  if (!target.matches("[data-filters], .list > button")) return;
  const shown = listed().filter((each) => !each.hidden);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) shown[shown.indexOf(target) + step]?.focus();
  else if (key === "Enter" && !shown.includes(target)) shown[0]?.click();
  else return;
  event.preventDefault();
});
document.addEventListener("shown", () => dialog.open || document.querySelector("#view [autofocus]")?.focus());
