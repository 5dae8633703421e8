// The patches in order, with what each brings in and fixes beside its hunks.
import { fileDiff } from "./diff.js";
import { counted, fill, h, link, list, neighbour, number, section, set } from "./dom.js";
import { globalityLabel, mapChanges } from "./map.js";
import { findingLink, findings, noteList, results, SEVERITIES, severityLabel } from "./results.js";
import { href, param, slide } from "./route.js";

/** @param {Patch} patch */
function effectsOf({ number }) {
  return {
    introduced: findings.filter((each) => each.introduced_by === number),
    fixed: findings.filter((each) => each.standing === "fixed" && each.fixed_by === number),
  };
}

/** @param {Patch} patch */
function patchLabels(patch) {
  const { introduced, fixed } = effectsOf(patch);
  const parts = [
    ...SEVERITIES.map((severity) => {
      const count = introduced.filter((finding) => finding.severity === severity).length;
      return count > 0 && severityLabel(severity, counted(count, severity));
    }),
    fixed.length > 0 && h("span.tag.fixed", `fixes ${number(fixed.length)}`),
    mapChanges(patch).length > 0 && h("span.tag", "changes the map"),
    patch.remarks.length > 0 && h("span.tag", counted(patch.remarks.length, "remark")),
  ];
  return h("span.labels", parts.some(Boolean) ? parts : h("span.quiet", "no new finding"));
}

/**
 * The line of the diff that a finding goes under: its cause or a step, a changed line if possible.
 * A fixed finding has the lines of the old side.
 * @param {Patch} patch @param {Finding} finding
 */
function anchorOf(patch, finding) {
  const isOld = finding.standing === "fixed";
  const [side, own, other] = isOld ? [0, "-", "+"] : [1, "+", "-"];
  const candidates = [finding, ...finding.trace, ...finding.macros].flatMap((place) => {
    const file = patch.files.find(({ from, to }) => (isOld ? from : to) === place.file);
    return file?.lines.filter((line) => line[side] === place.line) ?? [];
  });
  const signed = (/** @type {string} */ sign) =>
    candidates.filter(([, , text]) => text[0] === sign);
  return signed(own)[0] ?? signed(other).at(-1) ?? signed(" ")[0];
}

/** @param {Patch} patch */
function mapSection(patch) {
  const changes = mapChanges(patch);
  return (
    changes.length > 0 &&
    section(
      "Changes what can be global",
      list(changes, ({ area, machine, from, to }) =>
        h(
          ".shift",
          link(
            "",
            href("map", { patch: patch.number, area, machine }),
            h("b", area),
            ` on ${machine}`,
          ),
          globalityLabel(from),
          "→",
          globalityLabel(to),
        ),
      ),
    )
  );
}

/** @param {Patch} patch */
function patchArticle(patch) {
  const { introduced, fixed } = effectsOf(patch);
  const anchors = [...introduced, ...fixed].map((finding) => ({
    finding,
    line: anchorOf(patch, finding),
  }));
  /** @param {string} title @param {Finding[]} some */
  const effects = (title, some) =>
    some.length > 0 &&
    section(
      title,
      list(some, (finding) => findingLink(finding)),
    );
  return h(
    "article.patch",
    h(
      "header.top",
      h("span.quiet", `Patch ${patch.number} of ${results.patches.length}`),
      patchLabels(patch),
    ),
    h("h1", patch.subject),
    h("p.quiet", [patch.author, patch.commit?.slice(0, 12)].filter(Boolean).join(" · ")),
    effects("Brings in", introduced),
    effects("Fixes", fixed),
    mapSection(patch),
    patch.remarks.length > 0 && section("Remarks", noteList(patch.remarks)),
    section(
      "The patch",
      patch.files.map((file) => fileDiff(file, anchors)),
    ),
  );
}

/** With none chosen, the one that brings in the gravest finding. */
function chosenPatch() {
  const { patches } = results;
  return (
    patches.find((patch) => String(patch.number) === param("patch")) ??
    patches.find((patch) => patch.number === findings[0]?.introduced_by) ??
    patches[0]
  );
}

const patchItems = results.patches.map((patch) =>
  link(
    ".item.numbered",
    href("series", { patch: patch.number }),
    h("span.ordinal", patch.number),
    h("span.message", patch.subject),
    patchLabels(patch),
  ),
);
const patchPane = set(h(".pane"), { tabindex: -1 });
const seriesElement = h(
  ".split",
  set(
    h(
      "aside",
      h(
        "ol.items",
        patchItems.map((item) => h("li", item)),
      ),
    ),
    { "aria-label": "Patches" },
  ),
  patchPane,
);

/** @type {View} */
export const seriesView = {
  name: "series",
  title: "Series",
  count: results.patches.length,
  show() {
    const patch = chosenPatch();
    patchItems.forEach((item, i) => {
      set(item, { "aria-current": results.patches[i] === patch && "true" });
    });
    fill(
      patchPane,
      link(".back", href("series"), "‹ All patches"),
      patch && patchArticle(patch),
    ).scrollTop = 0;
    seriesElement.classList.toggle("opened", Boolean(param("patch")));
    return seriesElement;
  },
  reveal: () => seriesElement.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }),
  move: (by) =>
    slide(href("series", { patch: neighbour(results.patches, chosenPatch(), by)?.number ?? null })),
};
