// The buyers' pages.

import "./screens.js";
import { change, keepUp } from "./actions.js";

// The shop notes what is on the slips when they are opened, and however they are printed.
if (document.body.dataset.screen === "slips") {
  change("seen");
  addEventListener("beforeprint", () => change("slips"));
}
document.addEventListener("submit", (event) => event.target.id === "finding" && event.preventDefault());

keepUp();
