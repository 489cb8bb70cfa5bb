// The desk's requests, and the drawing of their replies.

const { screen, fields } = document.body.dataset;
const page = JSON.parse(fields);
const view = document.getElementById("view");
const drawn = new Map([...view.children].map((each) => [each.id, each.outerHTML]));
const POLL_MS = 400;
let changes = 0;

export const dialog = document.getElementById("dialog");

/** All the `data-` attributes of an element and of those around it, with its form's fields. */
export function fieldsOf(element) {
  const outer = element.parentElement.closest("#view *, dialog *");
  const form = element.matches("form") ? Object.fromEntries(new FormData(element)) : {};
  return { ...(outer && fieldsOf(outer)), ...form, ...element.dataset };
}

export async function post(path, given) {
  const body = JSON.stringify({ ...page, screen, ...given });
  try {
    const response = await fetch(`/rules/${path}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (response.ok || response.status === 422) return await response.json();
    return { failure: response.status === 403 ? await response.text() : "That did not work. Your draft is as it was." };
  } catch {
    return { failure: "The desk is not connected. Start rulec table again; your draft is saved." };
  }
}

/** Shows what a reply has to say, and tells whether it was a success. */
export function tell(reply) {
  const box = (dialog.open && dialog.querySelector(".message")) || document.getElementById("message");
  if (reply.problem) box.innerHTML = reply.problem;
  else box.textContent = reply.failure ?? reply.said ?? "";
  return !box.classList.toggle("failed", "problem" in reply || "failure" in reply);
}

/** Keeps each part that the server draws as before, with all that is typed or unfolded in it. */
function show(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const parts = [...template.content.children].map((part) => {
    const old = document.getElementById(part.id);
    const isInUse = old?.matches("[data-autosave]:focus-within");
    if (old && (isInUse || drawn.get(part.id) === part.outerHTML)) return old;
    drawn.set(part.id, part.outerHTML);
    return part;
  });
  for (const old of [...view.children]) if (!parts.includes(old)) old.remove();
  parts.forEach((part, place) => view.children[place] === part || view.insertBefore(part, view.children[place]));
  document.dispatchEvent(new Event("shown"));
}

export async function change(action, given) {
  changes += 1;
  const reply = await post(`do/${action}`, given);
  changes += 1;
  if (reply.next) location.assign(reply.next);
  if (reply.html) {
    dialog.close();
    show(reply.html);
  }
  return tell(reply);
}

export async function open(part, given, isWanted = () => true) {
  const reply = await post(`part/${part}`, given);
  if (!isWanted() || !tell(reply)) return;
  dialog.innerHTML = reply.html;
  if (!dialog.open) dialog.showModal();
  dialog.dispatchEvent(new Event("drawn"));
}

export async function follow() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!view.querySelector("[data-pending]")) continue;
    const before = changes;
    const reply = await fetch(`/rules/view/${screen}?${new URLSearchParams(page)}`).then((x) => x.json()).catch(() => null);
    if (reply?.html && before === changes) show(reply.html);
  }
}
