"use strict";

// Shows the first rows of a list, with a button for more. Returns a function that sets which rows
// the list is made of.
function fold(list) {
  const first = Number(list.dataset.fold);
  const step = 500;
  const button = document.createElement("button");
  let rows = [];
  let shown = 0;

  function show(count) {
    for (; shown < Math.min(count, rows.length); shown++) rows[shown].classList.add("shown");
    const left = rows.length - shown;
    button.hidden = left === 0;
    button.textContent = left > step ? `Show ${step} more of ${left}` : `Show ${left} more`;
  }

  function setRows(wanted) {
    rows.slice(0, shown).forEach((row) => row.classList.remove("shown"));
    rows = wanted;
    shown = 0;
    show(first);
  }

  button.addEventListener("click", () => show(shown + step));
  (list.closest("table") || list).after(button);
  setRows([...list.children]);
  return setRows;
}

function searchEntries(body, setRows) {
  const [search, fate, count] = ["search", "fate", "count"].map((id) => document.getElementById(id));
  const rows = [...body.children];
  const texts = rows.map((row) => row.textContent.toLowerCase());

  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row, i) =>
      (!fate.value || row.dataset.fate === fate.value) && words.every((word) => texts[i].includes(word)));
    setRows(found);
    count.textContent = `${found.length} of ${rows.length}`;
  }

  search.addEventListener("input", update);
  fate.addEventListener("change", update);
  update();
}

for (const list of document.querySelectorAll("[data-fold]")) {
  const setRows = fold(list);
  if (list.closest("#entries")) searchEntries(list, setRows);
}
