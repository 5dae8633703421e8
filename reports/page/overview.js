// What was found, and how much of the tree that speaks for.
import {
  counted,
  facts,
  folded,
  grouped,
  h,
  link,
  list,
  number,
  prose,
  section,
  set,
} from "./dom.js";
import {
  findingLink,
  findings,
  fresh,
  hasStandings,
  idOf,
  noteList,
  placeLabel,
  results,
  ruleOf,
  SEVERITIES,
  STANDINGS,
  severityLabel,
} from "./results.js";
import { href } from "./route.js";

const FIRST_FINDINGS = 4;
/** @type {[Verdict, string][]} */
const VERDICTS = [
  ["proved", "no case breaks a rule"],
  ["violated", "some case breaks one"],
  ["unknown", "neither could be shown"],
];

/** @param {Changes} filters */
function freshHref(filters) {
  return href("findings", { ...filters, standing: hasStandings ? "new" : null });
}

function headline() {
  const noun = hasStandings || results.patches.length ? "new finding" : "finding";
  const text = fresh.length ? counted(fresh.length, noun) : `No ${noun}s`;
  return h("h1", text, results.coverage.failures.length > 0 && " in an incomplete check");
}

function tiles() {
  /** @param {number} count @param {string} address @param {Child} label */
  const tile = (count, address, label) => {
    const content = [h("b", number(count)), label];
    return count ? link(".tile", address, content) : h("span.tile.none", content);
  };
  const bySeverity = SEVERITIES.map((severity) => {
    const count = fresh.filter((finding) => finding.severity === severity).length;
    return tile(
      count,
      freshHref({ severity }),
      severityLabel(severity, count === 1 ? severity : `${severity}s`),
    );
  });
  const byStanding = STANDINGS.slice(1).map((standing) => {
    const count = findings.filter((finding) => finding.standing === standing).length;
    return count > 0 && tile(count, href("findings", { standing }), h("span", standing));
  });
  return h(".tiles", bySeverity, byStanding);
}

function ruleTable() {
  /** @param {[string, Finding[]]} group */
  const row = ([rule, some]) =>
    h(
      "tr",
      h("th", link(".rule", freshHref({ rule }), rule), h("p.quiet", ruleOf(rule)?.summary)),
      SEVERITIES.map((severity) => {
        const count = some.filter((finding) => finding.severity === severity).length;
        return h(
          "td",
          count ? link("", freshHref({ rule, severity }), number(count)) : h("span.quiet", "–"),
        );
      }),
    );
  return h(
    "table.card.counts",
    h(
      "thead",
      h(
        "tr",
        h("th", "Rule"),
        SEVERITIES.map((severity) => h("th", severityLabel(severity))),
      ),
    ),
    h("tbody", [...grouped(fresh, (finding) => finding.rule)].map(row)),
  );
}

/** All findings if they are few; otherwise the first of each of the gravest rules. */
function sample() {
  if (fresh.length <= FIRST_FINDINGS) return fresh;
  const byRule = [...grouped(fresh, (finding) => finding.rule).values()];
  return byRule.slice(0, FIRST_FINDINGS).flatMap((some) => some.slice(0, 1));
}

function verdictCard() {
  const { stores, files, files_in_build } = results.coverage;
  const total = stores.proved + stores.violated + stores.unknown;
  const segments = VERDICTS.filter(([verdict]) => stores[verdict]).map(([verdict]) =>
    set(h(`span.swatch.${verdict}`), { style: `flex-grow: ${Number(stores[verdict])}` }),
  );
  return h(
    ".card.padded",
    h(
      "p",
      `${counted(total, "store")} in ${number(files.length)} of ${counted(files_in_build, "file")}`,
    ),
    total > 0 && h(".meter", segments),
    h(
      ".verdicts",
      VERDICTS.map(([verdict, meaning]) => [
        h(`span.swatch.${verdict}`),
        h("b", number(stores[verdict])),
        h("span", verdict, h("span.quiet", `: ${meaning}`)),
      ]),
    ),
  );
}

function unknownReasons() {
  const cases = results.coverage.verdicts
    .filter((store) => store.verdict === "unknown")
    .flatMap((store) => {
      const open = Object.entries(store.rules).filter(([, rule]) => rule.verdict === "unknown");
      return [...grouped(open, ([, rule]) => rule.reason ?? "")].map(([reason, rules]) => ({
        store,
        reason,
        rules: rules.map(([id]) => id).join(", "),
      }));
    });
  return [...grouped(cases, ({ reason }) => reason)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([reason, some]) =>
      folded([h("span", "Depends on ", prose(reason)), h("span.count", some.length)], () =>
        list(some, ({ store, rules }) => [placeLabel(store), h("p.quiet", rules)]),
      ),
    );
}

function gaps() {
  const { stores, limits, unsupported } = results.coverage;
  /** @param {string} title @param {number} count @param {() => Child} content */
  const gap = (title, count, content) =>
    count > 0 && folded([h("span", title), h("span.count", number(count))], content);
  const parts = [
    gap("Unknown stores, by reason", stores.unknown, unknownReasons),
    gap("Outside the analysis", limits.length, () => noteList(limits)),
    gap("Constructs taken as unknown", unsupported.length, () => noteList(unsupported)),
  ];
  return parts.some(Boolean) && section("What is not known", h(".card", parts));
}

function runCard() {
  return h(
    ".card.padded",
    facts([
      ["Tree", results.tree],
      ["Commit", results.commit && h("code", results.commit)],
      ["Architecture", results.arch],
      ["Configuration", results.configuration],
      ["Engines", results.engines.join(", ")],
      ["Version", `pteflow ${results.program}`],
    ]),
  );
}

/** @type {View} */
export const overviewView = {
  name: "overview",
  title: "Overview",
  show() {
    const { failures } = results.coverage;
    const first = sample().map((finding) => h("li", findingLink(finding)));
    const all =
      fresh.length > first.length &&
      h("li", link(".item.all", freshHref({}), `All ${number(fresh.length)} ›`));
    return h(
      ".sheet",
      headline(),
      tiles(),
      failures.length > 0 &&
        section("Not analysed, so findings may be missing", h(".alarm", noteList(failures))),
      h(
        ".columns",
        fresh.length > 0 &&
          h(
            "",
            section("By rule", ruleTable()),
            section("Start here", h("ul.card.items", first, all)),
          ),
        h("", section("What was proved", verdictCard()), gaps(), section("This run", runCard())),
      ),
    );
  },
  move() {
    if (findings[0]) location.hash = href("findings", { id: idOf(findings[0]) });
  },
};
