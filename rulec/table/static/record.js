// Checks a record's draws in the buyer's browser, from the text that the page shows.

const SPAN = 2n ** 64n;
const utf8 = (text) => new TextEncoder().encode(text);
const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const texts = (name, within = document) => [...within.querySelectorAll(`[data-is="${name}"]`)].map((each) => each.textContent);

async function sha256(data) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function picks(key, words, label, options, count) {
  const [left, picked] = [[...options], []];
  for (let k = 0; picked.length < count && left.length; k += 1) {
    const mac = await crypto.subtle.sign("HMAC", key, utf8(`${words}\n${label}\n${k}`));
    const [number, size] = [new DataView(mac).getBigUint64(0), BigInt(left.length)];
    if (number < SPAN - (SPAN % size)) picked.push(...left.splice(Number(number % size), 1));
  }
  return picked;
}

async function* faultsOf(draws) {
  const shown = document.querySelector("main").textContent.replace(/[ \t\n\r\f]/g, "");
  if ((await sha256(utf8(shown))) !== texts("digest")[0]) yield "The page was changed after it was made.";
  yield* texts("seeded");
  if (texts("by-seed").length && !texts("seeded").length) yield "The app made a draw that is not on record, so it cannot be checked.";
  const [secret] = texts("secret");
  if (secret === undefined) {
    if (draws.length) yield "The secret is not revealed yet, so the draws cannot be checked.";
    return;
  }
  if (!/^[0-9a-f]{64}$/.test(secret) || (await sha256(bytes(secret))) !== texts("commitment")[0]) {
    yield "The secret is not the one that was committed to.";
    return;
  }
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const wordsOf = new Map();
  for (const draw of draws) {
    const [[label], [words = ""], picked] = ["label", "words", "pick"].map((name) => texts(name, draw));
    if ((wordsOf.get(label) ?? words) !== words) yield `“${label}” was drawn again with other words.`;
    wordsOf.set(label, words);
    const due = await picks(key, words, label, texts("option", draw), picked.length);
    if (!picked.length || JSON.stringify(due) !== JSON.stringify(picked)) yield `“${label}” does not follow from the secret and its words.`;
  }
}

const verdict = document.getElementById("verdict");
if (crypto.subtle) {
  const all = [...document.querySelectorAll('[data-is="draw"]')];
  const draws = all.filter((each) => !each.querySelector('[data-is^="by-"]'));
  const faults = [];
  for await (const fault of faultsOf(draws)) faults.push(fault);
  const follow = draws.length ? ` ${draws.length === 1 ? "Its draw follows" : `All ${draws.length} of its draws follow`} from the secret.` : "";
  const others = all.length > draws.length ? ` ${all.length - draws.length} made by other means cannot be checked.` : "";
  verdict.className = `panel ${faults.length ? "caution" : "sound"}`;
  verdict.textContent = faults.length ? `Not verified. ${faults.join(" ")}` : `Checked in your browser, and all holds.${follow}${others}`;
}
