// The overlay tells each result in its turn, and shrinks until all of it is in the picture.

import { follow, game } from "./live.js";
import { isDrawing, playDraws } from "./overlay-draws.js";

const SHOWN_MS = 2000;
const HURRIED_MS = 1200;
const AT_ONCE = 2;
const SMALLEST = 0.5;

const results = () => [...document.querySelectorAll("[data-said]")];
const older = () => new Set(results().filter((each) => !each.matches(".fresh")).map((each) => each.dataset.said));
let told = older();
let toldOf = game();
let showing = [];
let isHolding = false;

function fit() {
  const parts = [...document.querySelectorAll(".strip, .rail, .chosen")];
  const isCut = (part) => [...part.children].some((each) => {
    const { top, bottom } = each.getBoundingClientRect();
    return top < 0 || bottom > innerHeight;
  });
  for (let scale = 1; scale >= SMALLEST; scale -= 0.05) {
    document.documentElement.style.setProperty("--fit", scale);
    if (!parts.some(isCut)) return;
  }
}

function tell() {
  playDraws();
  if (isDrawing()) return;
  if (toldOf !== game()) [told, toldOf] = [older(), game()];
  const all = results();
  const keys = new Set(all.map((each) => each.dataset.said));
  // What was undone may happen again.
  for (const key of told) if (!keys.has(key)) told.delete(key);
  // Only the latest results are sent, so one that an undo brings back into view is old.
  const first = Math.max(0, [...keys].findIndex((key) => told.has(key)));
  for (const key of [...keys].slice(0, first)) told.add(key);
  const due = [...keys].filter((key) => !told.has(key));
  if (!isHolding && due.length) {
    showing = due.slice(0, AT_ONCE);
    for (const key of showing) told.add(key);
    isHolding = true;
    setTimeout(() => ((isHolding = false), tell()), due.length > 3 * AT_ONCE ? HURRIED_MS : SHOWN_MS);
  }
  for (const each of all) each.hidden = !(showing.includes(each.dataset.said) && (isHolding || each.matches(".fresh")));
  fit();
}

document.addEventListener("shown", tell);
addEventListener("resize", fit);
tell();
follow("/overlay/view");
