// Requests to the server, and what their replies have to say.

const { base = "" } = document.body.dataset;
/** A seat's own link vouches for every request of its page. */
const seat = () => (new URLSearchParams(location.search).has("key") ? location.search : "");

/** Never throws. A reply that did not come `isLost`. */
export async function post(path, fields) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(base + path + seat(), { method: "POST", headers, body: JSON.stringify(fields) });
    if (response.ok || response.status === 409 || response.status === 422) return await response.json();
    return { failure: response.status === 403 ? await response.text() : "That did not work. Everything before it is saved." };
  } catch {
    return { isLost: true, failure: "This page is not connected. Start rulec table again; your work is saved." };
  }
}

/** Shows what a reply has to say, and tells whether it was a success. */
export function tell(reply) {
  const box = document.querySelector("dialog[open] .message") ?? document.getElementById("message");
  const failure = reply.elsewhere ? "This game is not the one that is open." : reply.failure;
  if (reply.problem) box.innerHTML = reply.problem;
  else box.textContent = failure ?? reply.said ?? "";
  return !box.classList.toggle("failed", Boolean(reply.problem ?? failure));
}

/** `crypto.randomUUID` is missing on a page that comes over a network. */
export const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((each) => each.toString(36)).join("-");
