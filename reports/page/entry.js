// Draws an entry as its flags. An entry is written as in the text report: "P RW - NX".
import { h, set } from "./dom.js";
import { results } from "./results.js";

/** @param {string} entry */
function lettersOf(entry) {
  return entry.split(" ").filter((letter) => !/^-*$/.test(letter));
}

/** @param {string} letter */
function macroOf(letter) {
  return results.flags.find((flag) => flag.letter === letter)?.macro ?? letter;
}

/** The everyday flags and those that play a part in the finding. @param {Finding} finding */
export function columnsOf({ before, after, flag, trace }) {
  const entries = [before, after, flag, ...trace.map((step) => step.entry)];
  const used = new Set(entries.flatMap((entry) => lettersOf(entry ?? "")));
  const known = results.flags.filter(({ letter, typical }) => typical || used.has(letter));
  return [...new Set([...known.map(({ letter }) => letter), ...used])];
}

/**
 * @param {string[]} columns
 * @param {string} entry
 * @param {string | null | undefined} earlier what differs from this entry is marked
 * @param {string | null} subject the flag that the finding is about
 */
export function bits(columns, entry, earlier, subject) {
  const [now, then] = [lettersOf(entry), lettersOf(earlier ?? entry)];
  const cells = columns.map((letter) => {
    const isSet = now.includes(letter);
    const changed = isSet !== then.includes(letter);
    const cell = h(`span.bit.${isSet ? "on" : "off"}`, h("span", letter), h("b", Number(isSet)));
    cell.classList.toggle("changed", changed);
    cell.classList.toggle("subject", letter === subject);
    const state = `${changed ? "becomes" : "is"} ${isSet ? "set" : "clear"}`;
    return set(cell, { title: `${macroOf(letter)} ${state}` });
  });
  return set(h("span.bits", cells), {
    role: "img",
    "aria-label": cells.map((cell) => cell.title).join(", "),
  });
}

/** What happens to the entry, in words. @param {Finding} finding @param {string} after */
function caption({ before, flag }, after) {
  const [now, then] = [lettersOf(after), lettersOf(before ?? after)];
  const changes = [
    ...then.filter((letter) => !now.includes(letter)).map((letter) => [letter, "is cleared"]),
    ...now.filter((letter) => !then.includes(letter)).map((letter) => [letter, "is set"]),
  ];
  if (flag && now.includes(flag) === then.includes(flag))
    changes.push([flag, `${before ? "stays" : "is"} ${now.includes(flag) ? "set" : "clear"}`]);
  return changes.map(([letter = "", verb]) => h("p", h("code", macroOf(letter)), ` ${verb}`));
}

/** @param {Finding} finding */
export function entryFigure(finding) {
  const { before, after, flag } = finding;
  if (!after) return null;
  const columns = columnsOf(finding);
  return h(
    "figure.entry",
    before && [h("span.side", "Before"), bits(columns, before, null, flag)],
    h("span.side", before ? "After" : "New entry"),
    bits(columns, after, before, flag),
    h("figcaption", caption(finding, after)),
  );
}
