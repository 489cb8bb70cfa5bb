// Keeps #view as the server draws it. Asking often needs no care when the server restarts.

const POLL_MS = 250;
const ELSEWHERE = 409;
const { dataset, classList } = document.body;
const view = document.getElementById("view");

export const revision = () => dataset.revision;
export const game = () => dataset.game;
export const side = () => new URLSearchParams(location.search).get("side") ?? "";
export const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
export const setOffline = (isOffline) => classList.toggle("disconnected", isOffline);

/** What every request of this page says about it: its game and seat, or at the desk its draft. */
export const pageFields = () => (dataset.fields ? JSON.parse(dataset.fields) : { game: game(), side: side() });

const markup = (node) => node.outerHTML ?? node.textContent;
// The page's own scripts change a part, so each is compared as the server drew it.
let drawnAs = new Map([...(view?.childNodes ?? [])].map((part) => [part, markup(part)]));
const typedIn = new WeakSet();
document.addEventListener("input", ({ target }) => target.form && typedIn.add(target.form));

const isInUse = (form) => (form.matches("[data-autosave]") ? form.matches(":focus-within") : typedIn.has(form));

/** Redraws the parts that have changed. What is typed or unfolded stays, and so does the cursor. */
export function show(reply, submitted = null) {
  if (reply.revision) Object.assign(dataset, { revision: reply.revision, game: reply.game });
  if (submitted && !submitted.matches("[data-autosave]")) {
    typedIn.delete(submitted);
    submitted.reset();
  }
  const focused = document.activeElement;
  const forms = [...view.querySelectorAll("form[id]")].filter(isInUse);
  const unfolded = [...view.querySelectorAll("details[id][open]")];
  redraw(reply.html, forms);
  for (const old of unfolded) document.getElementById(old.id)?.setAttribute("open", "");
  document.dispatchEvent(new Event("shown"));
  if (forms.includes(focused.form)) focused.focus();
}

function redraw(html, forms) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  const spare = new Set(view.childNodes);
  const parts = [...content.childNodes].map((fresh) => {
    const drawn = markup(fresh);
    const same = [...spare].find((old) => drawnAs.get(old) === drawn);
    const old = same ?? forms.find((form) => spare.has(form) && form.id === fresh.id);
    spare.delete(old);
    return old ? [old, drawnAs.get(old)] : [fresh, drawn];
  });
  for (const old of spare) old.remove();
  parts.forEach(([part], place) => view.childNodes[place] === part || view.insertBefore(part, view.childNodes[place] ?? null));
  for (const old of forms) if (!old.isConnected) document.getElementById(old.id)?.replaceWith(old);
  drawnAs = new Map(parts);
}

/** `changes` counts those that this page has made, and is NaN while one is under way. */
export async function follow(path, changes = () => 0, isDue = () => true) {
  for (;;) {
    await pause();
    if (!isDue()) continue;
    const before = changes();
    const own = Object.fromEntries(new URLSearchParams(location.search));
    const query = new URLSearchParams({ ...own, ...pageFields(), ...(revision() && { since: revision() }) });
    try {
      const response = await fetch(`${path}?${query}`);
      const reply = response.status === 200 && (await response.json());
      // A change made meanwhile has brought, or will bring, a later view.
      if (reply && before === changes()) show(reply);
      const detail = response.status === ELSEWHERE ? (await response.json()).elsewhere : "";
      document.dispatchEvent(new CustomEvent("elsewhere", { detail }));
      setOffline(!response.ok && !detail);
    } catch {
      setOffline(true);
    }
  }
}
