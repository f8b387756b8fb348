// The controls, and the URL that holds their state: `#q=WORDS&only=ACTION,ACTION&at=ANCHOR`, or just `#ANCHOR`.
// It is all in the fragment, which no server sees and no signed URL covers.

/** @type {HTMLInputElement} */
const search = byId("search");
/** The anchor that the URL leads to. */
let anchor = "";
/** The typing of one search is one step of the history. */
let isTyping = false;
/** Names the current step of the history. */
let step = 0;
/** How to return to each step that has been left. @type {Map<number, () => void>} */
const bookmarks = new Map();

/** @type {(button: HTMLElement) => boolean} */
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const chosenActions = () => actions.filter(isPressed).map((button) => button.value);

/** @type {(query: string, chosen: string[]) => void} */
function setControls(query, chosen) {
  if (search) search.value = query;
  for (const button of actions) button.setAttribute("aria-pressed", String(chosen.includes(button.value)));
}

/** The filter that the page shows now. */
let applied = "[[],[]]";

/** What an anchor names. A plan that repeats another has that one's entries. @type {(name: string) => any} */
function entryOf(name) {
  const copy = all("[data-same-as]").find((plan) => name.startsWith(plan.dataset.prefix))?.dataset;
  return byId(name) ?? (copy && byId(byId(`plan-${copy.sameAs}`).dataset.prefix + name.slice(copy.prefix.length)));
}

/** Makes the page agree with the controls. @type {(restore?: () => void) => void} */
function apply(restore) {
  const [words, chosen] = [(search?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean), chosenActions()];
  const wanted = JSON.stringify([words, chosen]);
  const isNew = wanted !== applied;
  if (isNew) {
    applied = wanted;
    unmark();
    filter(words, chosen);
    mark(words);
  }
  const target = anchor && entryOf(anchor);
  if (target && target.closest("[hidden]") && words.length + chosen.length) {
    setControls("", []);
    save(true);
    return apply();
  }
  const isMissing = Boolean(anchor) && !target;
  byId("missing").textContent = isMissing ? `The link leads to ${anchor.replace(/^\//, "")}, which is not in this review.` : "";
  show(byId("missing"), isMissing);
  measure();
  all(".linked").forEach((element) => element.classList.remove("linked"));
  if (target) {
    for (let up = target.querySelector(":scope > .own") ?? target; up; up = up.parentElement) if (up.open === false) up.open = true;
    target.classList.add("linked");
  }
  if (restore) restore();
  else if (target) {
    place(target);
    target.querySelector("a, summary")?.focus({ preventScroll: true });
  } else if (isMissing) scrollTo(0, 0);
  else if (isNew) showFirstResult();
}

/** @type {(replaces: boolean) => void} */
function save(replaces) {
  const state = Object.entries({ q: search.value, only: chosenActions().join(",") }).filter(([, value]) => value);
  const fragment = state.length ? new URLSearchParams(anchor ? [...state, ["at", anchor]] : state).toString() : anchor;
  const url = location.href.split("#")[0] + (fragment && `#${fragment}`);
  if (url === location.href) return;
  if (!replaces) {
    bookmarks.set(step, bookmark());
    // The browser would scroll before the filter is put back.
    history.scrollRestoration = "manual";
    step = Math.random();
  }
  record(replaces, url);
}

/** @type {(replaces: boolean, url?: string) => void} */
function record(replaces, url) {
  try {
    history[replaces ? "replaceState" : "pushState"](step, "", url);
  } catch {
    // A sandboxed frame may have no history to write to. The page works without it.
  }
}

function load() {
  const fragment = location.hash.slice(1);
  const state = new URLSearchParams(fragment.includes("=") ? fragment : { at: fragment });
  setControls(state.get("q") ?? "", (state.get("only") ?? "").split(","));
  anchor = state.get("at") ?? "";
  isTyping = false;
  step = history.state ?? Math.random();
  record(true);
  apply(bookmarks.get(step));
}

/** @type {(change?: {to?: string, isTyped?: boolean}) => void} */
function changed({ to = "", isTyped = false } = {}) {
  anchor = to;
  save(isTyped && isTyping);
  isTyping = isTyped;
  apply();
}

function reset() {
  setControls("", []);
  changed();
}

/** @type {(isOpen: boolean) => void} */
function fold(isOpen) {
  for (const details of all(isOpen ? "details" : ".module")) details.open = isOpen;
  opened.clear();
}

function startTools() {
  for (const button of actions) {
    button.disabled = false;
    button.onclick = () => {
      button.setAttribute("aria-pressed", String(!isPressed(button)));
      changed();
    };
  }
  search.oninput = () => changed({ isTyped: true });
  search.onchange = () => (isTyping = false);
  byId("fold").onclick = () => fold(false);
  byId("unfold").onclick = () => fold(true);
  byId("reset").onclick = () => {
    reset();
    search.focus();
  };
  byId("theme").onclick = () => {
    const { dataset } = root;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
  };
  document.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    changed({ to: link.hash.slice(1) });
  };
  document.onkeydown = (event) => {
    if (event.key === "Escape") reset();
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  };
  // Paper can't be unfolded.
  window.onbeforeprint = () => {
    const closed = all("details:not([open], .subject > *)");
    closed.forEach((details) => (details.open = true));
    window.onafterprint = () => closed.forEach((details) => (details.open = false));
  };
  byId("status").textContent = HINT;
  byId("tools").hidden = false;
}

// A report without changes has no tools.
if (search) startTools();
window.onresize = measure;
window.onpopstate = () => {
  bookmarks.set(step, bookmark());
  load();
};
root.classList.add("scripted");
load();
