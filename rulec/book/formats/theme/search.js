// Searches the index that search.py writes. It is no module, since a browser loads none from a folder.

const [query, results, index] = ["query", "results", "index"].map((id) => document.getElementById(`site.${id}`));
const MOST_RESULTS = 20;
const SNIPPET = 150;
const SHORTEST_ROOT = 3;
// A clause's id, such as `II-H`, is one word, and so is a version.
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+|[-.](?:\p{N}+|\p{L})(?![\p{L}\p{N}]))*/gu;

/** A word without its case, its accents, or the `s` of a plural or a possessive. */
const stem = (word) =>
  word.normalize("NFD").toLowerCase().replace(/\p{M}|['’]s$|['’]/gu, "").replace(/(\p{L}[^s-])s$/u, "$1");
const stemsOf = (text) => (text.match(WORD) ?? []).map(stem);
const STOP_WORDS = new Set(
  stemsOf("a an and are can do does for happens has how i if in is it my not of on or the to what when where which who why with"),
);
const startsAt = (stems, terms, at) => terms.every((term, n) => stems[at + n]?.startsWith(term));
const placeOf = (stems, terms) => stems.findIndex((_, at) => startsAt(stems, terms, at));
const has = (stems, term) => stems.some((each) => each.startsWith(term));

const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

// A row is found by its name alone. Its other cells are in the text of its clause.
const entries = window.rulebookIndex.entries.map((entry) => ({
  ...entry,
  heading: `${entry.number} ${entry.title}`.trim(),
  nameStems: stemsOf(entry.name),
  stems: stemsOf(entry.sort === "row" ? entry.name : `${entry.number} ${entry.title} ${entry.text}`),
}));
const vocabulary = [...new Set(entries.flatMap((each) => each.stems))];

/** For a word that the book lacks, the longest of the book's that begins it: `tie` for `tiebreaker`. */
function rooted(term) {
  if (has(vocabulary, term)) return term;
  const roots = vocabulary.filter((each) => each.length >= SHORTEST_ROOT && term.startsWith(each) && !STOP_WORDS.has(each));
  return roots.sort((one, other) => other.length - one.length)[0] ?? term;
}

/** Figures to sort by, the weightiest first. A name counts by how much of it was asked for. */
function rank({ sort, number, stems, nameStems }, phrase, terms) {
  const isNamed = terms.every((term) => has(nameStems, term));
  return [
    terms.filter((term) => has(stems, term)).length,
    sort !== "other",
    sort !== "row" && stemsOf(number).join() === phrase.join(),
    isNamed ? nameStems.filter((each) => phrase.includes(each)).length / nameStems.length : -1,
    sort === "row",
    placeOf(stems, phrase) >= 0,
    stems.filter((each) => terms.some((term) => each.startsWith(term))).length,
  ];
}

/** The entries with every telling word, or else those with some. `isExact` is false if anything was given up. */
function search(typed) {
  const phrase = typed.map(rooted);
  const telling = phrase.filter((each) => !STOP_WORDS.has(each));
  const terms = telling.length ? telling : phrase;
  const whole = entries.filter(({ stems }) => terms.every((term) => has(stems, term)));
  const isPartial = ({ sort, stems }) => sort !== "row" && terms.some((term) => term.length >= SHORTEST_ROOT && has(stems, term));
  const ranked = (whole.length ? whole : entries.filter(isPartial))
    .map((entry) => [entry, rank(entry, phrase, terms)])
    .sort(([, one], [, other]) => other.map((figure, n) => figure - one[n]).find(Boolean) ?? 0)
    .map(([entry]) => entry);
  // A clause that ranks below one of its own rows would only repeat it.
  const found = ranked.filter((entry, at) => entry.sort === "row" || ranked.findIndex((each) => each.anchor === entry.anchor) === at);
  const isExact = whole.length > 0 && phrase.every((each, n) => each === typed[n]);
  return { found, isExact, wanted: [phrase, ...terms.map((each) => [each])] };
}

const shortened = (text, length) => (text.length > length ? `${text.slice(0, Math.max(0, text.lastIndexOf(" ", length)))}…` : text);

/** The text around the first of the `wanted` runs of words that it has, with that run marked. */
function snippet(text, wanted) {
  const words = [...text.matchAll(WORD)];
  const stems = words.map(([word]) => stem(word));
  const run = wanted.find((each) => placeOf(stems, each) >= 0);
  if (!run) return element("span", shortened(text, SNIPPET));
  const marked = words.slice(placeOf(stems, run)).slice(0, run.length);
  const [at, end] = [marked[0].index, marked.at(-1).index + marked.at(-1)[0].length];
  const start = Math.max(text.lastIndexOf("\n", at) + 1, at > SNIPPET / 3 ? text.lastIndexOf(" ", at - SNIPPET / 3) + 1 : 0);
  const [line] = text.slice(end).split("\n", 1);
  return element("span", text.slice(start, at), element("mark", text.slice(at, end)), shortened(line, SNIPPET - (end - start)));
}

function result({ sort, anchor, heading, name, text }, wanted) {
  const isRow = sort === "row";
  const link = isRow
    ? element("a", element("strong", name), ` in ${heading}`, element("span", text))
    : element("a", element("strong", heading), snippet(text, wanted));
  const page = new URL(window.rulebookIndex.page, index.src);
  const isHere = document.getElementById(anchor) && [page.pathname, page.pathname.replace("index.html", "")].includes(location.pathname);
  if (isRow) page.searchParams.set("row", name);
  link.href = `${isHere ? "" : page}#${anchor}`;
  link.addEventListener("click", () => {
    results.hidden = true;
    if (isHere) setTimeout(() => reveal(isRow ? rowOf(anchor, name) : passageOf(anchor, wanted)));
  });
  return link;
}

/** The rows, items and paragraphs under a heading. */
function* placesUnder(anchor) {
  for (let next = document.getElementById(anchor)?.nextElementSibling; next && !next.matches("h2, h3"); next = next.nextElementSibling) {
    if (!next.matches("details")) yield* next.matches("p") ? [next] : next.querySelectorAll("tr, li, p, figcaption");
  }
}

function rowOf(anchor, name) {
  const spelled = (text) => stemsOf(text).join(" ");
  return [...placesUnder(anchor)].find((each) => each.cells && spelled(each.cells[0].textContent) === spelled(name));
}

function passageOf(anchor, wanted) {
  const places = [...placesUnder(anchor)];
  return wanted.map((run) => places.find((each) => placeOf(stemsOf(each.innerText), run) >= 0)).find(Boolean);
}

function reveal(place) {
  document.querySelector(".found")?.classList.remove("found");
  place?.classList.add("found");
  place?.scrollIntoView({ block: "nearest" });
}

function showResults() {
  const typed = stemsOf(query.value);
  results.hidden = !typed.length;
  if (results.hidden) return;
  const { found, isExact, wanted } = search(typed);
  const more = found.length - MOST_RESULTS;
  results.replaceChildren(
    isExact ? "" : element("p", found.length ? "These come nearest to your words." : "No clause has all of those words."),
    ...found.slice(0, MOST_RESULTS).map((each) => result(each, wanted)),
    more > 0 ? element("p", `And ${more} more. Add a word to narrow it.`) : "",
  );
}

query.hidden = false;
query.addEventListener("input", showResults);
query.addEventListener("focus", showResults);
query.addEventListener("keydown", ({ key }) => key === "Enter" && results.querySelector("a")?.click());
document.addEventListener("keydown", ({ key }) => key === "Escape" && (results.hidden = true));
document.addEventListener("click", ({ target }) => target !== query && !results.contains(target) && (results.hidden = true));

// A result on another page names its row in the address.
const row = new URLSearchParams(location.search).get("row");
if (row) addEventListener("load", () => setTimeout(() => reveal(rowOf(decodeURIComponent(location.hash.slice(1)), row))));
