// The report's data, and the small pieces that every view shows of it.
import { byId, h, link, list, prose, sentence } from "./dom.js";
import { href } from "./route.js";

/** @type {Results} */
export const results = JSON.parse(byId("data").textContent ?? "");

/** @type {Severity[]} */
export const SEVERITIES = ["error", "warning", "note"];
/** @type {Standing[]} */
export const STANDINGS = ["new", "old", "fixed", "suppressed"];

/** What needs attention comes first; within that, the report's order holds. */
export const findings = results.findings.toSorted(
  (a, b) =>
    STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
);
export const fresh = findings.filter((finding) => finding.standing === "new");
export const hasStandings = fresh.length < findings.length;

/** A series can bring a finding in and fix it again; those are two entries. @param {Finding} finding */
export function idOf({ fingerprint, standing, fixed_by }) {
  return standing === "fixed" && fixed_by ? `${fingerprint}-${fixed_by}` : fingerprint;
}

/** @param {string} id */
export function ruleOf(id) {
  return results.rules.find((rule) => rule.id === id);
}

/** @param {Place} place */
export function placeText({ file, line }) {
  return line ? `${file}:${line}` : (file ?? "");
}

/** @param {Place} place */
export function placeLabel(place) {
  const text = placeText(place);
  const name = text.lastIndexOf("/") + 1;
  return h(
    "span.place",
    text.slice(0, name),
    h("b", text.slice(name)),
    place.function && [" in ", h("b", `${place.function}()`)],
  );
}

/** @param {Note[]} notes */
export function noteList(notes) {
  return list(notes, (note) => [h("p", prose(sentence(note.text))), placeLabel(note)]);
}

/** @param {Severity} severity @param {Child} label */
export function severityLabel(severity, label = severity) {
  return h(`span.severity.${severity}`, label);
}

/** @param {Finding} finding */
export function labels({ severity, rule, standing, fixed_by }) {
  return h(
    "span.labels",
    severityLabel(severity),
    h("span.rule", rule),
    hasStandings && h(`span.tag.${standing}`, standing),
    standing !== "fixed" && fixed_by > 0 && h("span.tag", `until patch ${fixed_by}`),
  );
}

/** @param {Finding} finding */
export function findingLink(finding, address = href("findings", { id: idOf(finding) })) {
  return link(
    ".item",
    address,
    labels(finding),
    h("span.message", sentence(finding.message)),
    placeLabel({ ...finding, function: null }),
  );
}
