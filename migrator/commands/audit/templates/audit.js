"use strict";
// Without this script the page is still whole: every fold is a <details>. It adds the search.

const [search, namespace, source, count, first] =
  ["search", "namespace", "source", "count", "first"].map((id) => document.getElementById(id));
const FIRST_RESULTS = 200;

// A key is also found by its code, its root cause and its edits.
const rows = [...document.querySelectorAll(".case")].flatMap((box) => {
  const shared = [box.closest(".finding").querySelector(".tag"), ...box.querySelectorAll("p code")]
    .map((element) => element.textContent).join(" ");
  return [...box.querySelectorAll("li")]
    .map((row) => ({ row, ...row.dataset, text: `${row.textContent} ${shared}`.toLowerCase() }));
});
const folds = [...document.querySelectorAll(".finding details")].map((fold) => [fold, fold.open]);

function update() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const filtered = Boolean(words.length || namespace.value || source.value);
  const found = rows.filter((item) => words.every((word) => item.text.includes(word)) &&
    [namespace, source].every((select) => !select.value || item[select.id] === select.value));
  const shown = new Set();
  for (const { row } of found.slice(0, FIRST_RESULTS)) {
    for (let element = row; element; element = element.parentElement) shown.add(element);
  }
  for (const element of document.querySelectorAll(".list, .finding, .case, .case li")) {
    element.hidden = filtered && !shown.has(element);
  }
  for (const [fold, open] of folds) fold.open = filtered || open;
  count.textContent = `${found.length} / ${rows.length}`;
  first.hidden = !filtered || found.length <= FIRST_RESULTS;
}

if (search) {
  for (const select of [namespace, source]) {
    const values = new Set(rows.map((item) => item[select.id]).filter(Boolean));
    for (const value of [...values].sort()) select.add(new Option(value));
  }
  search.form.hidden = false;
  search.form.addEventListener("submit", (event) => event.preventDefault());
  search.form.addEventListener("input", update);
  update();
}
