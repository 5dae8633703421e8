// A trace as excerpts of source, with each step under its line.
import { highlight, linesOf } from "./code.js";
import { button, counted, fill, h, link, prose, sentence, set } from "./dom.js";
import { bits, layoutOf } from "./entry.js";
import { idOf, placeLabel } from "./results.js";
import { amended, href, slide } from "./route.js";

const CONTEXT = 2;
const MORE_CONTEXT = 20;
/** Steps that lie further apart get an excerpt each. */
const NEAR = 16;

/** @typedef {{place: Place, note: Child}} Mark */

/** @param {import("./code.js").Line} line @param {number} number @param {Mark[]} marks */
function sourceLine(line, number, marks) {
  const row = h(".line", h("span.gutter", number), highlight(line, marks[0]?.place.column));
  row.classList.toggle("marked", marks.length > 0);
  return [row, marks.map((mark) => mark.note)];
}

/**
 * The source around places that lie in one file.
 * @param {Finding} finding @param {[Mark, ...Mark[]]} marks
 * @param {number} context lines on each side
 */
export function excerpt(finding, marks, context = CONTEXT) {
  const place = marks[0].place;
  const lines = linesOf(finding, place);
  const body = h(".code");
  const header = h("header", placeLabel(place));
  if (!lines)
    return h(
      ".excerpt",
      header,
      marks.map((mark) => mark.note),
    );
  const numbers = marks.map((mark) => mark.place.line);
  const draw = () => {
    const first = Math.max(1, Math.min(...numbers) - context);
    const shown = lines.slice(first - 1, Math.max(...numbers) + context);
    const at = (/** @type {number} */ number) => marks.filter((mark) => mark.place.line === number);
    fill(
      body,
      shown.map((line, i) => sourceLine(line, first + i, at(first + i))),
    );
  };
  const widen = () => {
    context = context * 2 + MORE_CONTEXT;
    draw();
  };
  header.append(button(".quiet", widen, "More context"));
  draw();
  return h(".excerpt", header, body);
}

/** @param {Place} a @param {Place} b */
export function sameLine(a, b) {
  return a.file === b.file && a.line === b.line;
}

/** Whether a step can share the excerpt of the one before, and the steps still read downwards.
 * @param {Finding} finding @param {Place} last @param {Place} next */
function follows(finding, last, next) {
  const distance = next.line - last.line;
  const reach = linesOf(finding, next) ? NEAR : 0;
  return (
    last.file === next.file && last.function === next.function && distance >= 0 && distance <= reach
  );
}

/** The step at the finding's place; of several, the first that changes the entry.
 * @param {Finding} finding */
function causeOf(finding) {
  const there = finding.trace.filter(
    (step) => sameLine(step, finding) && step.column === finding.column,
  );
  const before = finding.before?.replace(/[- ]/g, "");
  return there.find(({ entry }) => entry && entry.replace(/[- ]/g, "") !== before) ?? there[0];
}

/** @param {Finding} finding */
function stepNotes(finding) {
  const layout = layoutOf(finding);
  const cause = causeOf(finding);
  let earlier = finding.before;
  return finding.trace.map((step, i) => {
    const keys = { id: idOf(finding), step: i + 1 };
    const note = link(
      ".step",
      href("findings", keys),
      h("span.ordinal", i + 1),
      h(
        "span.says",
        prose(sentence(step.text)),
        step === cause && [" ", h("span.tag.cause", "cause")],
      ),
      step.entry && bits(layout, step.entry, earlier),
    );
    note.addEventListener("click", (event) => {
      event.preventDefault();
      slide(amended("findings", keys));
    });
    earlier = step.entry ?? earlier;
    return { place: step, note };
  });
}

/** @param {Finding} finding @param {(by: number) => void} step */
export function traceSection(finding, step) {
  /** @type {[Mark, ...Mark[]][]} */
  const runs = [];
  for (const mark of stepNotes(finding)) {
    const last = runs.at(-1)?.at(-1);
    if (last && follows(finding, last.place, mark.place)) runs.at(-1)?.push(mark);
    else runs.push([mark]);
  }
  return h(
    "section.trace",
    h(
      "header",
      h("h2", "Trace"),
      set(h("span.position"), { role: "status" }),
      finding.trace.length > 1 && [
        button(".previous", () => step(-1), "Previous ", h("kbd", "p")),
        button(".next", () => step(1), "Next ", h("kbd", "n")),
      ],
    ),
    runs.map((marks) => excerpt(finding, marks)),
  );
}

/** Marks a step, counted from 1, and returns it. @param {HTMLElement} article @param {number} number */
export function markStep(article, number) {
  const steps = /** @type {HTMLElement[]} */ ([...article.querySelectorAll(".step")]);
  const current = steps[number - 1];
  for (const step of steps) set(step, { "aria-current": step === current && "step" });
  const position = article.querySelector(".position");
  if (position)
    position.textContent = current
      ? `Step ${number} of ${steps.length}`
      : counted(steps.length, "step");
  return current;
}
