// The buyers' pages.

import "./screens.js";
import { change, keepUp } from "./actions.js";

// However the slips are printed, the shop notes what was on them.
addEventListener("beforeprint", () => document.body.dataset.screen === "slips" && change("slips"));
document.addEventListener("submit", (event) => event.target.id === "finding" && event.preventDefault());

keepUp();
