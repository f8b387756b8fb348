// @ts-check
// Hides what a search or an action leaves out, and keeps the counts true.
"use strict";

/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
/** @type {(element: Element | null) => string} */
const textOf = (element) => (element?.textContent ?? "").toLowerCase();

/** @type {HTMLButtonElement[]} */
const actions = all("#totals button");
const HINT = "Showing everything. Choose totals above to filter by action.";
const NO_RESOURCES = ["error", "output", "failedcheck", "invoke"];
/** What a search finds each action by: its name, its heading and the engines' word for it. */
const ACTION_WORDS = new Map(
  actions.map(({ value, dataset }) => [value, `${value} ${dataset.heading} ${value === "destroy" ? "delete" : ""}`.toLowerCase()]),
);

/** Reads the page once, at the first search, so that loading doesn't wait for it. */
function read() {
  /** @type {(element: HTMLElement) => {element: HTMLElement, plan: number, key: string, text: string, target?: string}} */
  const row = (element) => ({
    element,
    plan: Number(element.dataset.plan),
    key: `${element.dataset.plan} ${element.dataset.resource}`,
    text: textOf(element),
    target: element.querySelector("code a")?.getAttribute("href")?.slice(1),
  });
  const findings = all(".finding").map(row);
  const found = new Map();
  for (const finding of findings) {
    // Plans' names are matched apart, so that each plan's counts are its own.
    finding.text = finding.text.slice(0, finding.text.length - textOf(finding.element.querySelector(".source")).length);
    found.set(finding.target, `${found.get(finding.target) ?? ""} ${finding.text}`);
  }
  const contents = all("#contents tr");
  const plans = all(".plan").map((element, number) => ({
    element,
    entry: contents[number],
    name: contents.length ? textOf(element.querySelector("h2")) : "",
    original: Number(element.dataset.sameAs ?? number),
    items: all("article", element).map((article) => ({
      text: textOf(article.querySelector(".edits")),
      subjects: all(".subject", article).map((subject) => {
        const key = `${number} ${subject.dataset.resource}`;
        const facets = subject.dataset.facets.split(" ");
        const own = all(":scope > :not(details)", subject).map(textOf);
        const text = [...own, ...facets.map((facet) => ACTION_WORDS.get(facet)), found.get(subject.id)].join(" ");
        const folds = all("details", subject).map((element) => ({ element, text: all("p", element).map(textOf).join(" ") }));
        return { element: subject, key, facets, text, folds, target: subject.querySelector("a").hash.slice(1) };
      }),
    })),
  }));
  const counts = all("[data-count]").map((element) => ({ element, holder: element.closest("details") }));
  return { plans, findings, counts, losses: all(".loss").map(row), boxes: all("article, .group:not(.edits *)") };
}
/** @type {ReturnType<typeof read> | undefined} */
let model;
/** Folds that a filter opened, to close when it changes. @type {Set<HTMLDetailsElement>} */
const opened = new Set();

/** Touches only what changes, which spares the browser most of its work.
 * @type {(element: HTMLElement, isShown: boolean) => void} */
function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
}

/** Turns `6 to replace` into `2 of 6 to replace`, and back if there is no number.
 * @type {(element: HTMLElement, shown?: number) => void} */
function recount(element, shown) {
  // No filter makes a plan fail any less.
  if (element.classList.contains("error")) return;
  const whole = (element.dataset.whole ??= element.textContent ?? "");
  const text = shown === undefined || shown === parseInt(whole) ? whole : whole ? `${shown} of ${whole}` : `${shown} shown`;
  if (element.textContent !== text) element.textContent = text;
}

/** Distinct things under each name. */
class Tally {
  sets = new Map();
  /** @type {(name: unknown, key: unknown) => void} */
  add(name, key) {
    if (!this.sets.has(name)) this.sets.set(name, new Set());
    this.sets.get(name).add(key);
  }
  /** @type {(name: unknown) => number} */
  count(name) {
    return this.sets.get(name)?.size ?? 0;
  }
}

/** @type {(words: string[], chosen: string[]) => void} */
function filter(words, chosen) {
  const isFiltered = words.length + chosen.length > 0;
  if (!isFiltered && !model) return;
  const { plans, findings, counts, losses, boxes } = (model ??= read());
  /** What each element holds that is shown. */
  const held = new Tally();
  /** @type {(element: HTMLElement | null, key: unknown) => void} */
  const keep = (element, key) => {
    for (let up = element; up && up.tagName !== "MAIN"; up = up.parentElement) held.add(up, key);
  };
  const [shown, hidden, present, targets] = [new Tally(), new Tally(), new Tally(), new Set()];
  const asked = plans.map((plan) => words.filter((word) => !plan.name.includes(word)));

  // A plan that repeats another counts that one's resources again.
  plans.forEach((plan, number) => {
    if (!chosen.length && !asked[number].length) keep(plan.element, plan);
    for (const item of plans[plan.original].items) {
      const missing = asked[number].filter((word) => !item.text.includes(word));
      for (const { element, key, facets, text, folds, target } of item.subjects) {
        const rest = missing.filter((word) => !text.includes(word));
        const isFound = rest.every((word) => folds.some((fold) => fold.text.includes(word)));
        const isShown = isFound && (!chosen.length || chosen.some((facet) => facets.includes(facet)));
        const names = NO_RESOURCES.includes(facets[0]) ? facets : [...facets, "resources"];
        for (const name of names) {
          present.add(name, `${number} ${key}`);
          (isShown ? shown : hidden).add(name, `${number} ${key}`);
          if (isShown) shown.add(`${number} ${name}`, key);
        }
        if (!isShown) continue;
        targets.add(target);
        // Folded values open only if the match needs them, or they would bury the edits.
        for (const fold of folds) if (rest.some((word) => fold.text.includes(word))) keep(fold.element, key);
        keep(element, key);
        keep(plan.element, key);
      }
    }
    const own = findings.filter((finding) => finding.plan === plan.original && !chosen.length);
    for (const finding of own) if (asked[number].every((word) => finding.text.includes(word))) keep(finding.element, finding);
  });
  for (const finding of findings) if (targets.has(finding.target)) keep(finding.element, finding);

  // From the bottom up, so that a row that is shown keeps its causes above it, dimmed.
  let wanted = 0;
  for (const { element, key, target } of [...losses].reverse()) {
    const [depth, isMatch] = [Number(element.dataset.depth), !isFiltered || targets.has(target)];
    if (isMatch || depth < wanted) {
      wanted = depth;
      keep(element, key);
      element.classList.toggle("context", !isMatch);
    }
  }

  const subjects = plans.flatMap((plan) => plan.items.flatMap((item) => (item.subjects.length > 1 ? item.subjects : [])));
  for (const { element } of [...subjects, ...findings, ...losses, ...plans]) show(element, held.count(element) > 0);
  for (const element of boxes) show(element, held.count(element) > 0);
  opened.forEach((details) => (details.open = false));
  opened.clear();
  if (isFiltered) for (const holder of held.sets.keys()) unfold(holder);

  /** @type {(number: number) => number | undefined} */
  const ifFiltered = (number) => (isFiltered ? number : undefined);
  for (const { element, holder } of counts) if (!holder.closest("[hidden]")) recount(element, ifFiltered(held.count(holder)));
  for (const button of actions) recount(button, ifFiltered(shown.count(button.value)));
  plans.forEach(({ element, entry }, number) => {
    if (!entry) return;
    show(entry, !element.hidden);
    for (const total of [...all("[data-total]", entry), ...all(":scope > summary [data-total]", element)]) {
      recount(total, ifFiltered(shown.count(`${number} ${total.dataset.total}`)));
    }
  });
  if (byId("contents")) show(byId("contents"), plans.some((plan) => !plan.element.hidden));

  const left = [
    ...all("#findings, #new-access").map((list) => [list.firstChild.textContent, all(".finding[hidden]", list).length]),
    ["Plans", plans.filter((plan) => plan.entry?.hidden).length],
    ...actions.map(({ value, dataset }) => [dataset.heading, value !== "error" && present.count(value) - shown.count(value)]),
  ].flatMap(([heading, number]) => (number ? [`${heading} ${number}`] : []));
  const [some, every] = [shown.count("resources"), present.count("resources")];
  const partly = some + hidden.count("resources") - every;
  const status = [
    `Showing ${some} of ${every} resource${every === 1 ? "" : "s"}.`,
    left.length ? ` Hidden: ${left.join(", ")}.` : "",
    partly ? ` Other changes to ${partly} of those shown are hidden.` : "",
  ];
  byId("status").textContent = isFiltered ? status.join("") : HINT;
  byId("tools").classList.toggle("filtered", isFiltered);
  show(byId("reset"), isFiltered);
}

/** Opens a closed fold until the filter changes. @type {(element: any) => void} */
function unfold(element) {
  if (element.open === false) opened.add(Object.assign(element, { open: true }));
}
