// One finding: first what is wrong and what to do, then the evidence.
import { highlight, linesOf, snippet, textOf, tokenize } from "./code.js";
import { fileDiff } from "./diff.js";
import { facts, grouped, h, link, list, prose, section, sentence } from "./dom.js";
import { entryFigure } from "./entry.js";
import { idOf, labels, placeLabel, results, ruleOf } from "./results.js";
import { href } from "./route.js";
import { excerpt, sameLine, traceSection } from "./trace.js";

/** @param {Finding["when"]} when */
function conditions(when) {
  return when.map((terms, i) => [
    i > 0 && " or ",
    terms.map((term) => [h("span.chip", term), " "]),
  ]);
}

/** @param {number} number */
function patchLink(number) {
  const patch = results.patches.find((each) => each.number === number);
  return patch && link("", href("series", { patch: number }), `Patch ${number}: ${patch.subject}`);
}

/** @param {string | null} area */
function areaLink(area) {
  const isMapped = results.map?.areas.some(({ name }) => name === area);
  return isMapped ? link("", href("map", { area }), area) : area;
}

/** @param {Finding} finding */
function summary(finding) {
  const line = linesOf(finding, finding)?.[finding.line - 1];
  const indent = line ? textOf(line).search(/\S|$/) : 0;
  const unindented = line?.map((token, i) =>
    i ? token : { ...token, text: token.text.slice(indent) },
  );
  return h(
    ".card.summary",
    h("header", placeLabel(finding)),
    unindented && h(".line.culprit", highlight(unindented, Math.max(0, finding.column - indent))),
    h(
      ".halves",
      entryFigure(finding),
      facts([
        ["When", finding.when.length > 0 && conditions(finding.when)],
        ["Area", areaLink(finding.area)],
        ["Builds", finding.configurations.join(", ")],
        ["Brought by", patchLink(finding.introduced_by)],
        ["Fixed by", patchLink(finding.fixed_by)],
        ["Suppressed", finding.suppression],
        ["Fix", finding.fix && prose(sentence(finding.fix))],
      ]),
    ),
  );
}

/** @param {Finding} finding @param {Note} macro */
function definition(finding, macro) {
  const rest = linesOf(finding, macro)?.slice(macro.line - 1);
  const last = rest?.findIndex((line) => !textOf(line).endsWith("\\")) ?? 0;
  const lines = rest?.slice(0, last + 1) ?? tokenize(macro.text);
  return lines.map((line, i) => h(".line", h("span.gutter", macro.line + i), highlight(line)));
}

/** @param {Finding} finding */
function macroSection(finding) {
  const files = [...grouped(finding.macros, ({ file }) => file ?? "")].map(([file, macros]) =>
    h(
      ".excerpt",
      h("header", placeLabel({ file, line: 0, column: 0, function: null })),
      h(
        ".code",
        macros.map((macro) => definition(finding, macro)),
      ),
    ),
  );
  return files.length > 0 && section("Macros on the way", files);
}

/** @param {Finding} finding */
function otherStores(finding) {
  const shown = [finding, ...finding.trace];
  const others = finding.places.filter((place) => !shown.some((step) => sameLine(place, step)));
  return (
    others.length > 0 &&
    section(
      "Other stores that it reaches",
      list(others, (place) => {
        const line = linesOf(finding, place)?.[place.line - 1];
        return [placeLabel(place), line && snippet(textOf(line).trim())];
      }),
    )
  );
}

/** @param {Rule} rule */
function ruleSection({ id, summary, description, wrong, right }) {
  /** @param {string} title @param {string | null} text */
  const example = (title, text) => text && h(".excerpt", h("header", title), snippet(text));
  return section(
    ["About ", h("code", id)],
    h("p.lead", prose(summary)),
    description?.split(/\n\s*\n/).map((paragraph) => h("p.about", prose(paragraph))),
    h(".examples", example("Wrong", wrong), example("Right", right)),
  );
}

/** @param {Finding} finding @param {(by: number) => void} step */
export function findingArticle(finding, step) {
  const rule = ruleOf(finding.rule);
  const hasSource = linesOf(finding, finding) !== undefined;
  return h(
    "article.finding",
    h(
      "header.top",
      labels(finding),
      link(".permalink", href("findings", { id: idOf(finding) }), "Link"),
    ),
    h("h1", prose(sentence(finding.message))),
    summary(finding),
    finding.diff.length > 0 &&
      section(
        "The fix",
        finding.diff.map((file) => fileDiff(file)),
      ),
    hasSource &&
      !finding.trace.some((note) => sameLine(note, finding)) &&
      section("Source", excerpt(finding, [{ place: finding, note: null }], 4)),
    finding.trace.length > 0 && traceSection(finding, step),
    macroSection(finding),
    otherStores(finding),
    rule && ruleSection(rule),
    h(
      "footer",
      `Engine ${finding.engine} · fingerprint ${finding.fingerprint}`,
      !hasSource && " · this report does not hold the finding's source",
    ),
  );
}
