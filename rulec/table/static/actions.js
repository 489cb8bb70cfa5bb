// What the table and the desk share. An element with `data-do` makes a change, and one with
// `data-part` opens a dialog. Either sends its form's fields and the `data-` attributes around it.

import { follow, pageFields, pause, revision, setOffline, show } from "./live.js";
import { newId, post, tell } from "./requests.js";

const DOUBLE_CLICK_MS = 350;
const DOUBLE_CLICK_PX = 8;
const { screen, base = "" } = document.body.dataset;
let [begun, ended] = [0, 0];

export const dialog = document.getElementById("dialog");

export const ask = (path, fields) => post(path, { ...pageFields(), screen, ...fields });

export function fieldsOf(element) {
  const outer = element.parentElement?.closest("#view *, dialog *");
  const typed = element.matches("form") ? [...new FormData(element)].filter(([, value]) => typeof value === "string") : [];
  return { ...(outer && fieldsOf(outer)), ...Object.fromEntries(typed), ...element.dataset };
}

/** A change to a game has an id, so it is tried until the server answers and still counts once. */
export async function change(action, fields = {}, form = null) {
  const isRetried = Boolean(revision());
  const request = isRetried ? { revision: revision(), request: newId(), ...fields, ...pageFields(), screen } : fields;
  begun += 1;
  let reply;
  while ((reply = await ask(`/do/${action}`, request)) && isRetried && (reply.isLost || reply.elsewhere)) {
    setOffline(Boolean(reply.isLost));
    await pause();
  }
  ended += 1;
  if (reply.next) location.assign(reply.next);
  if ("html" in reply) {
    dialog.close();
    document.dispatchEvent(new CustomEvent("changed", { detail: { action, fields } }));
    show(reply, form);
  }
  tell(reply.unfinished ? {} : reply);
  if (reply.dialog) await open(reply.dialog.part, reply.dialog);
  return reply;
}

export async function open(part, fields, isWanted = () => true) {
  const reply = await ask(`/part/${part}`, fields);
  if (!isWanted() || !tell(reply)) return;
  dialog.innerHTML = reply.html;
  if (!dialog.open) dialog.showModal();
  dialog.dispatchEvent(new Event("drawn"));
}

export function keepUp(isDue) {
  follow(`${base}/view/${screen}`, () => (begun === ended ? ended : NaN), isDue);
}

function encoded(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

/** A page may cancel the event `acting`, to keep the element from acting. */
async function carryOut(element, form = null) {
  const { dataset } = element.closest("[data-do], [data-part]");
  const fields = fieldsOf(element);
  if (element.ariaBusy || !element.dispatchEvent(new Event("acting", { bubbles: true, cancelable: true }))) return;
  if (fields.confirm && !confirm(fields.confirm)) return;
  element.ariaBusy = "true";
  if (fields.waiting) tell({ said: fields.waiting });
  // A preview of what the form no longer says must not open under the next Enter.
  const sent = JSON.stringify(fields);
  const isWanted = () => !form || sent === JSON.stringify(fieldsOf(element));
  for (const file of form?.querySelector("[type=file]")?.files ?? []) fields[`file:${file.name}`] = await encoded(file);
  await (dataset.part ? open(dataset.part, fields, isWanted) : change(dataset.do, fields, form));
  element.ariaBusy = null;
}

document.addEventListener("submit", (event) => {
  const element = event.submitter ?? event.target;
  if (!element.closest("[data-do], [data-part]")) return;
  event.preventDefault();
  carryOut(element, event.target);
});

document.addEventListener("click", ({ target }) => {
  const element = target.closest(":is([data-do], [data-part]):not(form)");
  if (target.closest("[data-close]")) dialog.close();
  else if (element && !(element.form && element.type === "submit")) carryOut(element);
});

// The second half of a double click lands on whatever the first has left there, and must do nothing.
let lastClick = { timeStamp: -Infinity };
function oneClickOnly(event) {
  const button = event.target.closest("button, [role=button]");
  if (!button || !event.isTrusted || !event.detail) return;
  const isNear = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < DOUBLE_CLICK_PX;
  if (isNear && (event.detail === 2 || event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else lastClick = event;
}
addEventListener("click", oneClickOnly, { capture: true });
