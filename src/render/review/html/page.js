// The controls, and the URL that holds their state: `#q=WORDS&only=ACTION,ACTION&at=ANCHOR`, or just `#ANCHOR`.
// It is all in the fragment, which no server sees and no signed URL covers.

/** @type {HTMLInputElement} */
const search = byId("search");
/** The anchor that the URL leads to. */
let anchor = "";
/** The typing of one search is one step of the history. */
let isTyping = false;

/** @type {(button: HTMLElement) => boolean} */
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const chosenActions = () => actions.filter(isPressed).map((button) => button.value);

/** @type {(query: string, chosen: string[]) => void} */
function setControls(query, chosen) {
  search.value = query;
  for (const button of actions) button.setAttribute("aria-pressed", String(chosen.includes(button.value)));
}

/** The filter that the page shows now. */
let applied = "";

/** Makes the page agree with the controls. */
function apply() {
  const [words, chosen] = [search.value.toLowerCase().split(/\s+/).filter(Boolean), chosenActions()];
  const wanted = JSON.stringify([words, chosen]);
  if (wanted !== applied) {
    applied = wanted;
    unmark();
    filter(words, chosen);
    mark(words);
  }
  all(".linked").forEach((element) => element.classList.remove("linked"));
  const target = anchor && byId(anchor);
  if (!target) return bringIntoView(words.length ? (marks[0] ?? document.querySelector("article:not([hidden])")) : null);
  if (target.closest("[hidden]")) {
    setControls("", []);
    save(true);
    return apply();
  }
  for (let up = target; up; up = up.parentElement) if (up.open === false) up.open = true;
  target.classList.add("linked");
  target.scrollIntoView();
  // The runs around it take their true height only once they are in view.
  if (target.closest(".run")) requestAnimationFrame(() => requestAnimationFrame(() => target.scrollIntoView()));
  target.querySelector("a, summary")?.focus({ preventScroll: true });
}

/** @type {(replaces: boolean) => void} */
function save(replaces) {
  const state = Object.entries({ q: search.value, only: chosenActions().join(",") }).filter(([, value]) => value);
  const fragment = state.length ? new URLSearchParams(anchor ? [...state, ["at", anchor]] : state).toString() : anchor;
  const url = location.href.split("#")[0] + (fragment && `#${fragment}`);
  try {
    if (url !== location.href) history[replaces ? "replaceState" : "pushState"](null, "", url);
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
  apply();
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

function start() {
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
    const { dataset } = document.documentElement;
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
    const closed = all("details:not([open], .unchanged)");
    closed.forEach((details) => (details.open = true));
    window.onafterprint = () => closed.forEach((details) => (details.open = false));
  };
  window.onpopstate = load;
  document.documentElement.classList.add("scripted");
  byId("status").textContent = HINT;
  byId("tools").hidden = false;
  load();
}

// A report without changes has no tools.
if (search) start();
