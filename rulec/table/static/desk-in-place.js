// A click on anything with `data-edit` puts a box in its place. Enter or leaving it saves.

import { change, fieldsOf } from "./actions.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function boxFor(element, value) {
  if ("old" in element.dataset) return make("textarea", { value, rows: 2 + Math.floor(value.length / 80) });
  if (element.dataset.choices) {
    const box = make("select");
    box.append(...JSON.parse(element.dataset.choices).map(([words, key]) => new Option(words, key, false, words === value)));
    return box;
  }
  const choices = JSON.parse(element.closest("table")?.rows[0].cells[element.cellIndex].dataset.choices ?? "[]");
  if (!choices.length) return make("input", { value, size: Math.max(4, value.length + 2) });
  const box = make("select");
  box.append(...[...new Set([value, ...choices])].map((each) => new Option(each)));
  return box;
}

/** A named number can also be tried at other values, on a page of its own. */
function oddsLink(fields, value) {
  if (fields.edit !== "value" || !/^-?[\d,]+$/.test(value)) return [];
  const { ruleset, draft } = JSON.parse(document.body.dataset.fields);
  const href = `/rules/odds?${new URLSearchParams({ ruleset, draft, name: fields.name })}`;
  return [make("a", { href, textContent: "How do the odds move with it?", onmousedown: (event) => event.preventDefault() })];
}

export function editInPlace(element) {
  const fields = fieldsOf(element);
  const value = element.dataset.shown ?? element.dataset.old ?? element.textContent.trim();
  const box = boxFor(element, value);
  const before = box.value.trim();
  const isLong = box.matches("textarea");
  const holder = make(element.matches("td") ? "td" : isLong ? "div" : "span", { className: "editing" });
  const advice = "Enter saves, and Esc leaves it as it was. An empty box removes the paragraph. A number typed over a figure changes the rule too.";
  box.ariaLabel = element.title || "New value";
  holder.append(box, ...(isLong ? [make("small", { textContent: advice })] : oddsLink(fields, value)));
  (element.matches("button") ? element.parentElement : element).before(holder);
  element.hidden = true;

  function close() {
    holder.removeEventListener("focusout", leave);
    holder.remove();
    element.hidden = false;
  }

  let refused = null;
  async function save() {
    if (box.disabled || box.value === refused) return;
    if (box.value.trim() === before) return close();
    box.disabled = true;
    if ((await change(fields.edit, { ...fields, typed: box.value })).html) return close();
    refused = box.value;
    box.disabled = false;
    box.focus();
  }

  function leave({ relatedTarget }) {
    if (!holder.contains(relatedTarget)) save();
  }

  holder.addEventListener("focusout", leave);
  box.onchange = box.matches("select") ? save : null;
  box.onkeydown = (event) => {
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && !event.shiftKey) {
      refused = null;
      save();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };
  box.focus();
  if (!isLong) box.select?.();
}
