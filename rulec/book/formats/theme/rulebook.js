// Search, and tables that fit a phone. It is no module, since a browser loads none from a folder.

const [query, results] = ["site.query", "site.results"].map((id) => document.getElementById(id));
const indexAddress = document.querySelector("script[src*='search-']")?.src;
const MOST_RESULTS = 20;
const SNIPPET = 150;

const folded = (text) => text.toLowerCase().replaceAll("’", "'").replaceAll("−", "-");
const wordsOf = (text) => folded(text).split(/\s+/).filter(Boolean);
const element = (tag, ...children) => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

/** A match in the heading outranks the whole phrase in the text, and that outranks its words. */
function search(words) {
  const phrase = words.join(" ");
  const rank = ([, title, text]) =>
    4 * folded(title).includes(phrase) + 2 * folded(text).includes(`- ${phrase}`) + folded(text).includes(phrase);
  return window.rulebookIndex.sections
    .filter(([, title, text]) => words.every((word) => folded(`${title} ${text}`).includes(word)))
    .sort((one, other) => rank(other) - rank(one));
}

function result([anchor, title, text], words) {
  const wanted = [words.join(" "), ...words].find((each) => folded(text).includes(each)) ?? "";
  const at = folded(text).indexOf(wanted);
  const start = Math.max(text.lastIndexOf("\n", at) + 1, text.lastIndexOf(" ", at - SNIPPET / 3) + 1);
  const found = element("mark", text.slice(at, at + wanted.length));
  const snippet = element("span", text.slice(start, at), found, text.slice(at + wanted.length, start + SNIPPET), "…");
  const link = element("a", element("strong", title), snippet);
  const page = new URL(window.rulebookIndex.page, indexAddress);
  const isHere = document.getElementById(anchor) && [page.pathname, page.pathname.replace("index.html", "")].includes(location.pathname);
  link.href = `${isHere ? "" : page}#${anchor}`;
  link.addEventListener("click", () => {
    results.hidden = true;
    if (isHere) setTimeout(() => reveal(anchor, wanted));
  });
  return link;
}

/** In a long clause, goes on to the row or the paragraph that has the words. */
function reveal(anchor, wanted) {
  document.querySelector(".found")?.classList.remove("found");
  const places = [];
  for (let next = document.getElementById(anchor).nextElementSibling; next && !next.matches("h2, h3"); next = next.nextElementSibling) {
    if (!next.matches("details")) places.push(...(next.matches("p") ? [next] : next.querySelectorAll("tr, li, p, figcaption")));
  }
  const texts = places.map((each) => folded(each.textContent.trim()));
  const first = [texts.findIndex((each) => each.startsWith(wanted)), texts.findIndex((each) => each.includes(wanted))];
  const place = wanted && places[first.find((each) => each >= 0)];
  if (!place) return;
  place.classList.add("found");
  place.scrollIntoView({ block: "nearest" });
}

function showResults() {
  const words = wordsOf(query.value);
  const found = words.length ? search(words) : [];
  const more = found.length - MOST_RESULTS;
  const note = !found.length ? "No clause has all of those words." : more > 0 ? `And ${more} more. Add a word to narrow it.` : "";
  results.replaceChildren(...found.slice(0, MOST_RESULTS).map((each) => result(each, words)), note && element("p", note));
  results.hidden = !words.length;
}

/** A table that is too wide for the page sets each row as a paragraph. */
function fitTables() {
  for (const grid of document.querySelectorAll(".grid")) {
    const headings = [...grid.querySelectorAll("th")].map((each) => each.textContent);
    for (const cell of grid.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
    grid.classList.remove("stacked");
    grid.classList.toggle("stacked", grid.scrollWidth > grid.clientWidth + 1);
  }
}

if (query && window.rulebookIndex) {
  query.hidden = false;
  query.addEventListener("input", showResults);
  query.addEventListener("focus", showResults);
  query.addEventListener("keydown", ({ key }) => key === "Enter" && results.querySelector("a")?.click());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (results.hidden = true));
  document.addEventListener("click", ({ target }) => target !== query && !results.contains(target) && (results.hidden = true));
}

let width = innerWidth;
// A phone's window changes height as it scrolls.
addEventListener("resize", () => width !== (width = innerWidth) && fitTables());
fitTables();
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
