// What every screen of the table does, beyond what it shares with the desk.

import "./home.js";
import "./queue.js";
import "./screens.js";
import { dialog, keepUp } from "./actions.js";
import { game } from "./live.js";

const { screen } = document.body.dataset;

document.addEventListener("keydown", ({ key, target }) => {
  if (dialog.open || screen === "play") return;
  if (key === "Escape" && !target.value && !document.querySelector(".typed-in")) location.assign(`/?game=${game()}`);
});

let lastTold = "";
document.addEventListener("elsewhere", ({ detail }) => {
  if (detail !== lastTold) document.getElementById("elsewhere").innerHTML = lastTold = detail;
});

keepUp();
