// @ts-check
"use strict";

/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
/** @type {(element: Element | null) => string} */
const textOf = (element) => (element?.textContent ?? "").toLowerCase();

/** @type {HTMLButtonElement[]} */
const actions = all("#totals button");
/** @type {HTMLInputElement} */
const search = byId("search");

/** Reads the page once, at the first search, so that loading doesn't wait for it. */
function read() {
  return all("article").map((element) => ({
    element,
    text: textOf(element.querySelector(".edits")),
    subjects: all(".subject", element).map((subject) => ({
      element: subject,
      text: textOf(subject),
      number: subject.dataset.number,
      facets: subject.dataset.facets.split(" "),
    })),
  }));
}
/** @type {ReturnType<typeof read> | undefined} */
let items;
/** Folds that a filter opened, to close when it is cleared. @type {Set<HTMLDetailsElement>} */
const opened = new Set();

/** Touches only what changes, which spares the browser most of its work.
 * @type {(element: HTMLElement, isShown: boolean) => void} */
function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
}

function filter() {
  items ??= read();
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = actions.filter((button) => button.ariaPressed === "true").map((button) => button.value);
  const isFiltered = words.length + chosen.length > 0;
  const [shown, hidden, holders] = [new Set(), new Map(), new Set()];
  for (const item of items) {
    const missing = words.filter((word) => !item.text.includes(word));
    for (const subject of item.subjects) {
      const isShown =
        (!chosen.length || chosen.some((facet) => subject.facets.includes(facet))) &&
        missing.every((word) => subject.text.includes(word));
      // One on its own goes with its item.
      if (item.subjects.length > 1) show(subject.element, isShown);
      if (!isShown) {
        hidden.set(subject.number, subject.facets);
        continue;
      }
      shown.add(subject.number);
      for (let up = subject.element.parentElement; up && !holders.has(up); up = up.parentElement) holders.add(up);
    }
  }
  for (const element of all("article, .group:not(.edits *)")) show(element, holders.has(element));

  if (isFiltered) {
    for (const holder of holders) {
      if (holder.open === false) opened.add(Object.assign(holder, { open: true }));
    }
  } else {
    opened.forEach((details) => (details.open = false));
    opened.clear();
  }
  byId("tools").classList.toggle("filtered", isFiltered);
  show(byId("reset"), isFiltered);
  byId("status").textContent = isFiltered ? status(shown, hidden) : HINT;
}

const HINT = "Showing everything. Choose totals above to filter by action.";

/** @type {(shown: Set<string>, hidden: Map<string, string[]>) => string} */
function status(shown, hidden) {
  const whole = [...hidden].filter(([number]) => !shown.has(number)).map(([, facets]) => facets);
  const counts = actions
    .map((button) => [button.dataset.heading, whole.filter((facets) => facets.includes(button.value)).length])
    .filter(([, count]) => count)
    .map(([heading, count]) => `${heading} ${count}`);
  const partly = hidden.size - whole.length;
  return [
    `Showing ${shown.size} of ${shown.size + whole.length}.`,
    counts.length ? ` Hidden: ${counts.join(", ")}.` : "",
    partly ? ` Other changes to ${partly} of those shown are hidden.` : "",
  ].join("");
}

/** @type {(isOpen: boolean) => void} */
function fold(isOpen) {
  for (const details of all(isOpen ? "details" : ".module")) details.open = isOpen;
  opened.clear();
}

function reset() {
  search.value = "";
  actions.forEach((button) => (button.ariaPressed = "false"));
  filter();
}

function start() {
  for (const button of actions) {
    button.disabled = false;
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      filter();
    };
  }
  search.oninput = filter;
  byId("fold").onclick = () => fold(false);
  byId("unfold").onclick = () => fold(true);
  byId("reset").onclick = () => {
    reset();
    search.focus();
  };
  byId("theme").onclick = () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
  };
  document.onkeydown = (event) => {
    if (event.key === "Escape") reset();
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  };
  byId("status").textContent = HINT;
  byId("tools").hidden = false;
}

// A report without changes has no tools.
if (search) start();
