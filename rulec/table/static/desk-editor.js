// The editor of rule text: a clear text box over its coloured copy. The server knows the language.

import { ask, fieldsOf } from "./actions.js";

const CHECK_MS = 350;
const OFFER_MS = 120;

export function startEditor(form) {
  const [copy, box, list] = form.querySelector(".editor > div").children;
  const mistakes = form.querySelector(".mistakes");
  const { clause } = fieldsOf(form);
  let coloured = new Map();
  let offers = [];
  let timers = [];

  function paint() {
    copy.replaceChildren(...box.value.split("\n").map((line) => {
      const plain = Object.assign(document.createElement("div"), { textContent: line });
      return coloured.get(line)?.cloneNode(true) ?? plain;
    }));
  }

  async function check() {
    const typed = box.value;
    const reply = await ask("/part/checked", { clause, typed });
    if (typed !== box.value) return;
    if (!reply.html) return mistakes.replaceChildren(reply.failure ?? "This could not be checked.");
    const [lines, found] = Object.assign(document.createElement("template"), { innerHTML: reply.html }).content.children;
    coloured = new Map([...lines.children].map((line) => [line.textContent, line]));
    mistakes.replaceChildren(found);
    paint();
  }

  function showOffers(found, chosen = 0) {
    offers = found;
    list.hidden = !found.length;
    list.replaceChildren(...found.map((offer, place) => {
      const item = Object.assign(document.createElement("li"), { textContent: offer.label, role: "option" });
      item.ariaSelected = place === chosen;
      item.dataset.detail = offer.detail;
      item.onmousedown = (event) => (event.preventDefault(), take(offer));
      return item;
    }));
    const lines = box.value.slice(0, box.selectionStart).split("\n");
    list.style.setProperty("--line", lines.length);
    list.style.setProperty("--column", Math.min(lines.at(-1).length, 60));
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  async function offer() {
    const [before, after] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionStart)];
    const found = await ask("/completions", { before, after });
    if (Array.isArray(found) && before + after === box.value) showOffers(found);
  }

  // Unlike setting the value, this can be undone with Ctrl+Z.
  const insert = (text) => document.execCommand("insertText", false, text);

  function take({ typed, text }) {
    box.selectionStart -= typed.length;
    insert(text);
  }

  box.oninput = ({ inputType, data }) => {
    paint();
    showOffers([]);
    timers.forEach(clearTimeout);
    const isWord = inputType === "insertText" && /^[\p{L}" ]$/u.test(data ?? "");
    timers = [setTimeout(check, CHECK_MS), isWord && setTimeout(offer, OFFER_MS)];
  };
  box.onblur = box.onclick = () => showOffers([]);
  box.onkeydown = (event) => {
    const chosen = [...list.children].findIndex((each) => each.ariaSelected === "true");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === " " && event.ctrlKey) offer();
    else if (offers.length && step) showOffers(offers, (chosen + step + offers.length) % offers.length);
    else if (offers.length && event.key === "Tab") take(offers[chosen]);
    else if (offers.length && event.key === "Escape") showOffers([]);
    else if (event.key === "Tab" && !event.shiftKey) insert("    ");
    else if (event.key === "Enter") insert(`\n${box.value.slice(0, box.selectionStart).match(/(?:^|\n)( *)[^\n]*$/)[1]}`);
    else return;
    event.preventDefault();
  };
  mistakes.onclick = ({ target }) => {
    const line = Number(target.closest("[data-line]")?.dataset.line ?? 1);
    box.selectionStart = box.selectionEnd = box.value.split("\n").slice(0, line).join("\n").length;
    box.focus();
    copy.children[line - 1].scrollIntoView({ block: "center" });
  };
  paint();
  check();
}
