// Draws an entry as its flags. An entry is written as in the text report: "P RW - NX".
import { h, set } from "./dom.js";
import { results, ruleOf } from "./results.js";

/** @param {string} entry */
function lettersOf(entry) {
  return entry.split(" ").filter((letter) => !/^-*$/.test(letter));
}

/** @param {string} letter */
function macroOf(letter) {
  return results.flags.find((flag) => flag.letter === letter)?.macro ?? letter;
}

/**
 * The flags to draw: the everyday ones and those that play a part in the finding. Its subjects are
 * those that its rule highlights, or else the one that its trace follows.
 * @param {Finding} finding
 */
export function layoutOf({ before, after, flag, trace, rule }) {
  const entries = [before, after, flag, ...trace.map((step) => step.entry)];
  const used = new Set(entries.flatMap((entry) => lettersOf(entry ?? "")));
  const known = results.flags.filter(({ letter, typical }) => typical || used.has(letter));
  const columns = [...new Set([...known.map(({ letter }) => letter), ...used])];
  const named = columns.filter((letter) => ruleOf(rule)?.highlights.includes(letter));
  return { columns, subjects: named.length ? named : lettersOf(flag ?? "") };
}

/**
 * @param {ReturnType<typeof layoutOf>} layout
 * @param {string} entry
 * @param {string | null} earlier what differs from this entry is marked
 */
export function bits({ columns, subjects }, entry, earlier) {
  const [now, then] = [lettersOf(entry), lettersOf(earlier ?? entry)];
  const cells = columns.map((letter) => {
    const isSet = now.includes(letter);
    const changed = isSet !== then.includes(letter);
    const cell = h(`span.bit.${isSet ? "on" : "off"}`, h("span", letter), h("b", Number(isSet)));
    cell.classList.toggle("changed", changed);
    cell.classList.toggle("subject", subjects.includes(letter));
    const state = `${changed ? "becomes" : "is"} ${isSet ? "set" : "clear"}`;
    return set(cell, { title: `${macroOf(letter)} ${state}` });
  });
  return set(h("span.bits", cells), {
    role: "img",
    "aria-label": cells.map((cell) => cell.title).join(", "),
  });
}

/** What happens to the entry, in words.
 * @param {ReturnType<typeof layoutOf>} layout @param {string} after @param {string | null} before */
function caption({ columns, subjects }, after, before) {
  const [now, then] = [lettersOf(after), lettersOf(before ?? after)];
  return columns.map((letter) => {
    const isSet = now.includes(letter);
    const changed = isSet !== then.includes(letter);
    const verb = changed || !before ? "is" : "stays";
    const state = isSet ? "set" : changed ? "cleared" : "clear";
    return (
      (changed || subjects.includes(letter)) &&
      h("p", h("code", macroOf(letter)), ` ${verb} ${state}`)
    );
  });
}

/** @param {Finding} finding */
export function entryFigure(finding) {
  const { before, after } = finding;
  if (!after) return null;
  const layout = layoutOf(finding);
  return h(
    "figure.entry",
    before && [h("span.side", "Before"), bits(layout, before, null)],
    h("span.side", before ? "After" : "New entry"),
    bits(layout, after, before),
    h("figcaption", caption(layout, after, before)),
  );
}
