// Marks a search's words in what is shown.

/** A letter can match a million times, and nobody reads past the first screens. */
const MOST_MARKS = 500;
/** @type {HTMLElement[]} */
let marks = [];

function unmark() {
  const parents = new Set(marks.map((each) => each.parentNode));
  for (const each of marks) each.replaceWith(...each.childNodes);
  for (const parent of parents) parent?.normalize();
  marks = [];
}

/** @type {(words: string[]) => void} */
function mark(words) {
  if (!words.length) return;
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "gi");
  const unsearched = "[hidden], [data-count], [data-total], .context, .notice, #losses > h2, #findings > h2, #new-access > h2, .subject > details:not([open]), .subject summary";
  const walker = document.createTreeWalker(all("main")[0], NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    return node.matches(unsearched) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const matches = [];
  while (matches.length < MOST_MARKS && walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    for (const match of node.data.matchAll(pattern)) {
      if (matches.push({ node, start: match.index, length: match[0].length }) === MOST_MARKS) break;
    }
  }
  // From the end, so that splitting a text leaves the earlier offsets true.
  for (const { node, start, length } of matches.reverse()) {
    const [text, element] = [node.splitText(start), document.createElement("mark")];
    text.splitText(length);
    text.replaceWith(element);
    element.append(text);
    marks.push(element);
  }
  marks.reverse()[0]?.classList.add("first");
}
