// Tables that fit a phone. It is no module, since a browser loads none from a folder.

/** A table that is too wide for the page sets each row as a paragraph. */
function fitTables() {
  for (const grid of document.querySelectorAll(".grid")) {
    const headings = [...grid.querySelectorAll("th")].map((each) => each.textContent);
    for (const cell of grid.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
    grid.classList.remove("stacked");
    grid.classList.toggle("stacked", grid.scrollWidth > grid.clientWidth + 1);
  }
}

let width = innerWidth;
// A phone's window changes height as it scrolls.
addEventListener("resize", () => width !== (width = innerWidth) && fitTables());
fitTables();
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
