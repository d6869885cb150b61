// Searching and sorting the table of ratings.
const FIRST_ROWS = 20;

/** Text as someone would type it: without case, accents or punctuation. */
const searchable = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’.]/gu, "");

function enliven(table) {
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...body.rows];
  const spellings = ({ name, plain }) => `${searchable(name)} ${plain}`;
  const names = new Map(rows.map((row, place) => [row, spellings(report.cards[place])]));
  let order = rows;
  let limit = FIRST_ROWS;

  function show() {
    const words = searchable(byId("search").value).split(/\s+/);
    const found = order.filter((row) => words.every((word) => names.get(row).includes(word)));
    body.replaceChildren(...found.slice(0, limit));
    byId("shown").textContent = found.length
      ? `Showing ${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`
      : "No player has that name.";
    byId("more").hidden = found.length <= FIRST_ROWS;
    byId("more").textContent = limit === FIRST_ROWS ? "Show all" : `Show the first ${FIRST_ROWS}`;
  }

  function sortBy(heading) {
    const column = heading.cellIndex;
    const lowFirst = /rank|player|group/i.test(heading.textContent);
    const rising = heading.ariaSort ? heading.ariaSort === "descending" : lowFirst;
    const { compare } = new Intl.Collator("en");
    const difference = heading.matches(".player")
      ? (a, b) => compare(a.textContent, b.textContent)
      : (a, b) => a.dataset.value - b.dataset.value;
    order = [...rows].sort((a, b) => (rising ? 1 : -1) * difference(a.cells[column], b.cells[column]));
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.ariaSort = rising ? "ascending" : "descending";
    show();
  }

  headings.forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
  headings[0].ariaSort = "ascending";
  byId("search").addEventListener("input", show);
  byId("more").addEventListener("click", () => {
    limit = limit === FIRST_ROWS ? Infinity : FIRST_ROWS;
    show();
    if (limit === FIRST_ROWS) byId("more").scrollIntoView({ block: "nearest" });
  });
  show();
}

document.querySelectorAll("#ratings-table table").forEach(enliven);
