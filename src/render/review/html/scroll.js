// What is on the screen: the bars that stay at the top, and where a link, a filter and Back lead.

const header = all("header")[0];
const root = document.documentElement;

/** Pins the header only where it leaves most of the screen free, and tells the style sheet what is covered. */
function measure() {
  const [failures, height] = [byId("failures")?.offsetHeight ?? 0, header.offsetHeight];
  const isPinned = failures + height <= innerHeight / 4 && innerHeight >= 480;
  header.classList.toggle("pinned", isPinned);
  root.style.setProperty("--failures", `${failures}px`);
  root.style.setProperty("--covered", `${failures + (isPinned ? height : 0)}px`);
}

/** How far down the bars reach, with the name of the element's plan. @type {(element: Element) => number} */
function ceilingOf(element) {
  const name = element.parentElement?.closest(".plan")?.querySelector(":scope > summary");
  return parseFloat(root.style.getPropertyValue("--covered")) + (name?.clientHeight ?? 0);
}

/** Scrolls an element to a distance from the top. @type {(element: Element, top?: number) => void} */
function place(element, top = ceilingOf(element) + 40) {
  const scroll = () => scrollBy(0, element.getBoundingClientRect().top - top);
  scroll();
  // The runs around it take their true height only once they are in view.
  if (element.closest(".run")) requestAnimationFrame(() => requestAnimationFrame(scroll));
}

function showFirstResult() {
  scrollTo(0, 0);
  const first = marks[0] ?? all(".finding, .loss, .subject").find((each) => !each.closest("[hidden]"));
  if (first?.getBoundingClientRect().bottom > innerHeight) place(first);
}

/** Returns a function that puts the scroll and the focus back as they are now. */
function bookmark() {
  const [y, focused] = [scrollY, /** @type {HTMLElement} */ (document.activeElement)];
  const { top } = focused.getBoundingClientRect();
  return () => {
    scrollTo(0, y);
    // Folds above it may have opened since.
    if (focused.closest("main") && top >= 0 && top < innerHeight) place(focused, top);
    /** @type {HTMLElement} */ (document.activeElement).blur();
    focused.focus({ preventScroll: true });
  };
}
