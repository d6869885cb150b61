// Sorting, searching and unfolding tables, and keeping headings and a bracket's final in view.
const FIRST_ROWS = 20;
const MOST_PRINTED = 260;
const tableRows = new Map();
const collator = new Intl.Collator("en", { numeric: true });

const wordsIn = (cells) => wordsOf([...cells].map((cell) => cell.textContent).join(" "));

/** Keep what is typed in the address, where a search is one step back, not a step a letter. */
function bindSearch(input, place, name) {
  input.addEventListener("input", () =>
    change(place, { [name]: input.value }, { replace: Boolean(setting(name) && input.value) }),
  );
  watch([name], (typed) => input.value !== (typed ?? "") && (input.value = typed ?? ""));
}

function sorted(rows, heading, rising) {
  const cell = (row) => row.cells[heading.cellIndex];
  const filled = rows.filter((row) => cell(row).textContent);
  const difference = (a, b) =>
    a.dataset.order ? a.dataset.order - b.dataset.order : collator.compare(a.textContent, b.textContent);
  filled.sort((a, b) => (rising ? 1 : -1) * difference(cell(a), cell(b)));
  return [...filled, ...rows.filter((row) => !cell(row).textContent)];
}

function setUpTable(box) {
  const part = (selector) => box.querySelector(selector);
  const names = ["sort", "find", "rows", "columns"].map((each) => `${box.dataset.table}.${each}`);
  const [SORT, FIND, ROWS, COLUMNS] = names;
  const [body, search, more, columns] = ["tbody", "[type=search]", ".more", ".columns"].map(part);
  const buttons = [...box.querySelectorAll("th button")];
  // The template has escaped these rows, as it has those that are in the page already.
  body.insertAdjacentHTML("beforeend", page.rows[box.dataset.table]);
  const rows = [...body.rows];
  tableRows.set(box, rows);
  let words;

  function show(sort, find, allRows, allColumns) {
    const heading = buttons.find(({ value }) => value === sort?.replace(/^-/, ""))?.parentElement;
    const rising = !sort?.startsWith("-");
    for (const button of buttons) button.parentElement.ariaSort = null;
    if (heading) heading.ariaSort = rising ? "ascending" : "descending";
    let found = heading ? sorted(rows, heading, rising) : rows;
    if (search && find) {
      words ??= new Map(rows.map((row) => [row, wordsIn(row.cells)]));
      const fits = matcher(find);
      found = found.filter((row) => fits(words.get(row)));
    }
    if (buttons.length) body.replaceChildren(...(search && !allRows ? found.slice(0, FIRST_ROWS) : found));
    if (search) showCount(found.length, allRows);
    box.classList.toggle("every-column", Boolean(allColumns));
    if (columns) columns.textContent = allColumns ? "Fewer columns" : "More columns";
  }

  function showCount(found, allRows) {
    const total = found.toLocaleString("en");
    part(".shown").textContent = found
      ? `Showing ${body.rows.length.toLocaleString("en")} of ${total}`
      : "No row has all of those words.";
    more.hidden = found <= FIRST_ROWS;
    more.textContent = allRows ? `Show the first ${FIRST_ROWS}` : `Show all ${total}`;
  }

  const toggle = (name) => change(box.id, { [name]: setting(name) ? "" : "all" });
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const heading = button.parentElement;
      const lowFirst = heading.matches(".place, .player, .text");
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : lowFirst;
      change(box.id, { [SORT]: (rising ? "" : "-") + button.value });
    });
  }
  if (search) bindSearch(search, box.id, FIND);
  more?.addEventListener("click", () => {
    toggle(ROWS);
    if (!setting(ROWS)) more.scrollIntoView({ block: "nearest" });
  });
  columns?.addEventListener("click", () => toggle(COLUMNS));
  watch(names, (...values) => {
    show(...values);
    if (values.some(Boolean)) box.closest("details")?.setAttribute("open", "");
  });
  if (search && rows.length <= MOST_PRINTED) {
    addEventListener("beforeprint", () => show(setting(SORT), setting(FIND), true, setting(COLUMNS)));
    addEventListener("afterprint", () => show(...names.map(setting)));
  }
}

/** Keep only the tables that have what was typed, in a name or their title, and mark its rows. */
function searchTogether(typed) {
  const fits = matcher(typed ?? "");
  const boxes = [...document.querySelectorAll(".searched-together")];
  for (const box of boxes) {
    const title = wordsIn([...box.closest("section").querySelectorAll(":scope > h2"), ...box.querySelectorAll("h2, h3")]);
    for (const row of tableRows.get(box)) {
      const names = [...row.querySelectorAll(".player")];
      row.classList.toggle("found", !fits(title) && names.some((name) => fits(wordsOf(name.textContent))));
    }
    box.hidden = !fits(title) && !tableRows.get(box).some((row) => row.matches(".found"));
  }
  const found = boxes.filter((box) => !box.hidden).length;
  const count = found ? `In ${found} of ${boxes.length} tables` : "No table has that name.";
  byId("search").querySelector(".shown").textContent = typed ? count : "";
}

/** Headings can follow the page only where the table needs no scrolling box of its own. */
function fitTables(boxes) {
  // All are measured before any is changed, or the page would be laid out again for each.
  const fits = boxes.map((box) => box.firstElementChild.offsetWidth <= box.offsetWidth);
  boxes.forEach((box, at) => {
    box.classList.toggle("fits", fits[at]);
    box.tabIndex = fits[at] ? -1 : 0;
  });
}

document.querySelectorAll("[data-table]").forEach(setUpTable);
if (byId("search")) {
  bindSearch(byId("search").querySelector("input"), "search", "find");
  watch(["find"], searchTogether);
}
for (const rounds of document.querySelectorAll(".from-final")) rounds.scrollLeft = rounds.scrollWidth;
const tableResizes = new ResizeObserver((resized) =>
  requestAnimationFrame(() => fitTables(resized.map(({ target }) => target.closest(".scroll")))),
);
for (const each of document.querySelectorAll(".scroll, .scroll > :first-child")) tableResizes.observe(each);
