// Makes each table sortable and filterable. Without scripts, the page shows every row.
"use strict";

const INITIAL_ROW_LIMIT = 100;
const MIN_FILTERABLE_ROW_COUNT = 6;
const collator = new Intl.Collator("en", { numeric: true });

/** The number or text by which a cell is sorted, or null for a cell without a value. */
function getSortKey(text, isNumeric) {
  if (!isNumeric) return text === "" ? null : text;
  const number = parseFloat(text.replaceAll(",", ""));
  return Number.isNaN(number) ? null : number;
}

/** Cells without a value come last in both directions. `direction` is 1 or -1. */
function compareSortKeys(left, right, direction) {
  if (left === null || right === null) return (left === null) - (right === null);
  return direction * (typeof left === "number" ? left - right : collator.compare(left, right));
}

/** A term matches part of any cell. With a leading "=", it must equal a whole cell. */
function matchesTerm(row, term) {
  return term.startsWith("=")
    ? row.texts.includes(term.slice(1))
    : row.texts.some((text) => text.includes(term));
}

function createElement(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

function makeTableInteractive(table) {
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...body.rows].map((element) => ({
    element,
    texts: [...element.cells].map((cell) => cell.textContent.toLowerCase()),
  }));
  const filter = createElement("input", {
    type: "search",
    placeholder: "Filter: words, or =word for a whole cell",
    ariaLabel: "Filter the rows",
  });
  const status = createElement("output");
  const showAllButton = createElement("button", { textContent: "Show all" });
  let rowLimit = INITIAL_ROW_LIMIT;

  function renderRows() {
    const terms = filter.value.toLowerCase().split(/\s+/).filter((term) => term !== "");
    const matches = rows.filter((row) => terms.every((term) => matchesTerm(row, term)));
    const visibleRows = matches.slice(0, rowLimit);
    body.replaceChildren();
    for (const row of visibleRows) body.append(row.element);
    const [visibleCount, matchCount, rowCount] = [visibleRows, matches, rows].map((list) =>
      list.length.toLocaleString("en"),
    );
    showAllButton.hidden = visibleRows.length === matches.length;
    status.textContent =
      `${matchCount} of ${rowCount} rows` +
      (showAllButton.hidden ? "" : `, of which the first ${visibleCount} are shown`);
  }

  function sortRows(heading) {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = direction === 1 ? "ascending" : "descending";
    const isNumeric = heading.classList.contains("number");
    for (const row of rows) row.sortKey = getSortKey(row.texts[heading.cellIndex], isNumeric);
    rows.sort((left, right) => compareSortKeys(left.sortKey, right.sortKey, direction));
    renderRows();
  }

  for (const heading of headings) {
    heading.replaceChildren(createElement("button", { textContent: heading.textContent }));
    heading.addEventListener("click", () => sortRows(heading));
  }
  if (rows.length < MIN_FILTERABLE_ROW_COUNT) return;
  filter.addEventListener("input", renderRows);
  showAllButton.addEventListener("click", () => {
    rowLimit = Infinity;
    renderRows();
  });
  const controls = createElement("div", { className: "controls" });
  controls.append(filter, status, showAllButton);
  table.parentElement.before(controls);
  renderRows();
}

document.querySelectorAll("table").forEach(makeTableInteractive);
