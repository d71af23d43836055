"use strict";
// Without this script the page is still whole: every fold is a <details>. It adds the search.

const [search, owner, fate, found, all] =
  ["search", "owner", "fate", "found", "all"].map((id) => document.getElementById(id));
const controls = [search, owner, fate];
const FIRST_RESULTS = 50;

// "{{.Values.x}}" and "{{ .Values.x }}" are the same line.
const normal = (text) =>
  text.toLowerCase().replace(/\s+/g, " ").replace(/\{\{-? ?/g, "{{").replace(/ ?-?\}\}/g, "}}").trim();

// The entries, and then what only the products' ConfigMaps hold, such as guards.
let index;
const indexRows = () => [...all.querySelectorAll(".line"), ...document.querySelectorAll(".product .held")]
  .map((row) => ({
    row,
    ...row.dataset,
    names: [row.children[0], ...row.children[1].querySelectorAll("code")].map((name) => normal(name.textContent)),
    text: normal(row.textContent),
  }));

// The line itself comes first, then rules that hold the text, then any row with all its words.
function find(query) {
  const words = query.split(" ");
  const ranks = [[], [], []];
  for (const item of (index ??= indexRows())) {
    if (owner.value && item.owner !== owner.value) continue;
    if (fate.value ? item.fate !== fate.value : !query && item.row.matches(".held")) continue;
    if (query && item.names.includes(query)) ranks[0].push(item);
    else if (item.names.some((name) => name.includes(query))) ranks[1].push(item);
    else if (words.every((word) => item.text.includes(word))) ranks[2].push(item);
  }
  return ranks.flat();
}

function fill(list, items) {
  list.replaceChildren();
  for (const item of items) list.append(item.row.cloneNode(true));
}

function update() {
  const filtered = controls.some((control) => control.value.trim());
  const items = filtered ? find(normal(search.value)) : [];
  const [first, rest] = found.querySelectorAll(".rows");
  fill(first, items.slice(0, FIRST_RESULTS));
  fill(rest, items.slice(FIRST_RESULTS));
  rest.parentElement.open = false;
  rest.parentElement.hidden = items.length <= FIRST_RESULTS;
  found.hidden = !filtered;
  document.querySelectorAll("#count b").forEach((figure, i) => {
    const count = items.filter((item) => figure.dataset.fates.includes(item.fate)).length;
    figure.textContent = i || filtered ? count : all.querySelectorAll(".line").length;
    figure.parentElement.hidden = i > 0 && count === 0;
  });
}

// The filters belong to the history entry, so that Back and Reload bring them back with their rows.
const remember = () => history.replaceState(controls.map((control) => control.value), "");

function restore() {
  history.state?.forEach((value, i) => { controls[i].value = value; });
  remember();
  update();
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

search.form.hidden = false;
search.form.addEventListener("submit", (event) => event.preventDefault());
search.form.addEventListener("input", () => { update(); remember(); });
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const hash = link?.getAttribute("href"); // a link inside an SVG has no .hash
  if (link?.dataset.owner) {
    event.preventDefault();
    history.pushState(["", link.dataset.owner, link.dataset.fate], "", hash);
    restore();
  }
  if (link) reveal(hash);
});
addEventListener("popstate", () => { restore(); reveal(location.hash); });
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => { details.open = true; });
  addEventListener("afterprint", () => closed.forEach((details) => { details.open = false; }), { once: true });
});
restore();
reveal(location.hash);
