// Builds elements. Every string becomes a text node, so nothing in a report is ever markup.

/** Control characters, and those that reorder the text around them. */
const INVISIBLE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;
const FIRST_BATCH = 50;

/** @param {Node} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) {
    for (const each of child) append(parent, each);
  } else if (child instanceof Node) {
    parent.appendChild(child);
  } else if (child || child === 0) {
    const spell = (/** @type {string} */ c) =>
      `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
    parent.appendChild(document.createTextNode(String(child).replace(INVISIBLE, spell)));
  }
}

/** @param {string} selector a tag, then classes: "p.quiet" @param {Child[]} children */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  append(element, children);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number | false | null | undefined>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/** @param {HTMLElement} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren();
  append(element, children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} classes @param {string} href @param {Child[]} children */
export function link(classes, href, ...children) {
  return set(h(`a${classes}`, children), { href });
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
export function button(classes, action, ...children) {
  const element = set(h(`button${classes}`, children), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]*\s)/, (first) => first.toUpperCase());
}

/** Sets the paths and identifiers in a message as code. @param {string} text */
export function prose(text) {
  return text
    .split(/(\b[\w/-]+\.[chS]\b(?::\d+)?|\b\w+\(\)|\b\w*_\w+(?:\.\w+)*)/)
    .map((part, i) => (i % 2 ? h("code", part) : part));
}

/** @param {Child} title @param {Child[]} children */
export function section(title, ...children) {
  return h("section", h("h2", title), children);
}

/** Leaves out the terms that have no value. @param {[string, Child][]} pairs */
export function facts(pairs) {
  return h(
    "dl.facts",
    pairs.map(([term, value]) => value && [h("dt", term), h("dd", value)]),
  );
}

/**
 * A list whose long tail is built on request.
 * @template T @param {T[]} items @param {(item: T) => Child} render
 */
export function list(items, render) {
  const rows = (/** @type {T[]} */ some) => some.map((item) => h("li", render(item)));
  const element = h("ul.rows", rows(items.slice(0, FIRST_BATCH)));
  if (items.length > FIRST_BATCH) {
    const showAll = () => fill(element, rows(items));
    element.append(h("li", button(".quiet", showAll, `Show all ${number(items.length)}`)));
  }
  return element;
}

/** @param {Child} summary @param {() => Child} content built when it is first opened */
export function folded(summary, content) {
  const element = h("details", h("summary", summary));
  element.addEventListener("toggle", () => append(element, content()), { once: true });
  return element;
}

/** The item `by` places from `current`, stopping at the ends. With no current one, the first.
 * @template T @param {T[]} items @param {T | undefined} current @param {number} by */
export function neighbour(items, current, by) {
  const at = current === undefined ? -1 : items.indexOf(current);
  return items[at < 0 ? 0 : Math.max(0, Math.min(items.length - 1, at + by))];
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
export function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
