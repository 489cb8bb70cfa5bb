// Keeps #view as the server draws it. Asking often needs no care when the server restarts.

const POLL_MS = 250;
const ELSEWHERE = 409;
const { dataset, classList } = document.body;

export const revision = () => dataset.revision;
export const game = () => dataset.game;
export const side = () => new URLSearchParams(location.search).get("side") ?? "";
export const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
export const setOffline = (isOffline) => classList.toggle("disconnected", isOffline);

export function show(view) {
  dataset.revision = view.revision;
  dataset.game = view.game;
  document.dispatchEvent(new Event("redrawing"));
  document.getElementById("view").innerHTML = view.html;
  document.dispatchEvent(new Event("shown"));
}

export async function follow(path, isBusy = () => false) {
  const query = new URLSearchParams(location.search);
  for (;;) {
    await pause();
    const since = revision();
    query.set("since", since);
    query.set("game", game());
    try {
      const response = await fetch(`${path}?${query}`);
      const view = response.status === 200 && (await response.json());
      // A change made meanwhile has brought, or will bring, a later view.
      if (view && since === revision() && !isBusy()) show(view);
      const detail = response.status === ELSEWHERE ? (await response.json()).elsewhere : "";
      document.dispatchEvent(new CustomEvent("elsewhere", { detail }));
      setOffline(!response.ok && !detail);
    } catch {
      setOffline(true);
    }
  }
}
