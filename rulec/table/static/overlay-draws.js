// Plays each new draw on the stream: a wheel for one pick, and a deal one line at a time.

const SPIN_MS = 4000;
const TURNS = 5;
const LINE_MS = 700;
const HOLD_MS = 3500;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const stages = () => [...document.querySelectorAll("template[data-draw]")];
const played = new Set(stages().map((each) => each.dataset.draw));

/** Whatever else is on the overlay would give the result away meanwhile. */
export const isDrawing = () => document.body.classList.contains("drawing");

async function play(template) {
  const stage = template.content.firstElementChild.cloneNode(true);
  document.body.append(stage);
  const isUndone = () => !stages().some((each) => each.dataset.draw === template.dataset.draw);
  const wheel = stage.querySelector(".wheel");
  if (wheel) {
    const rotate = `${TURNS * 360 - wheel.dataset.angle}deg`;
    wheel.animate({ rotate: ["0deg", rotate] }, { duration: SPIN_MS, easing: "cubic-bezier(0.15, 0.6, 0.15, 1)", fill: "forwards" });
    await wait(SPIN_MS);
  }
  for (const line of stage.querySelectorAll("li")) {
    if (isUndone()) break;
    line.classList.add("dealt");
    await wait(LINE_MS);
  }
  if (!isUndone()) await wait(HOLD_MS);
  if (isUndone()) {
    stage.querySelector("h2").textContent += ": taken back";
    stage.querySelectorAll("ol, svg").forEach((each) => each.remove());
    await wait(HOLD_MS);
  }
  stage.remove();
}

export async function playDraws() {
  if (isDrawing()) return;
  for (let next; (next = stages().find((each) => !played.has(each.dataset.draw))); ) {
    played.add(next.dataset.draw);
    if (!next.matches(".fresh")) continue;
    document.body.classList.add("drawing");
    await play(next);
  }
  if (!isDrawing()) return;
  document.body.classList.remove("drawing");
  document.dispatchEvent(new Event("shown"));
}
