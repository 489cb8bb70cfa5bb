// Opens a saved game, or starts a new one, from any page.

import { post, tell } from "./requests.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-open], [data-ruleset]");
  if (!button || button.ariaBusy) return;
  button.ariaBusy = "true";
  const reply = await post("/home", { ...(button.form && Object.fromEntries(new FormData(button.form))), ...button.dataset });
  button.ariaBusy = null;
  if (tell(reply) && !("stays" in button.dataset)) location.assign(reply.next);
});
