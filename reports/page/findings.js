// The list of findings with its filters, beside the one that is open.
import { button, fill, grouped, h, link, neighbour, number, set } from "./dom.js";
import { findingArticle } from "./finding.js";
import {
  findingLink,
  findings,
  hasStandings,
  idOf,
  placeText,
  SEVERITIES,
  STANDINGS,
} from "./results.js";
import { amended, href, param, slide } from "./route.js";
import { markStep } from "./trace.js";

/** Only one page of the list is in the document, however long the report is. */
const PAGE_SIZE = 50;

/** @type {Map<Finding, string>} */
const searchTexts = new Map();

/** @param {Finding} finding */
function searchText(finding) {
  let text = searchTexts.get(finding);
  if (!text) {
    const { rule, message, when, area, engine, fingerprint } = finding;
    const places = [finding, ...finding.trace, ...finding.places];
    const names = places.map((place) => `${placeText(place)} ${place.function ?? ""}()`);
    const terms = when.map((all) => all.join(", ")).join("; or ");
    text = [rule, message, terms, area, engine, fingerprint, ...names].join(" ").toLowerCase();
    searchTexts.set(finding, text);
  }
  return text;
}

/** @param {"severity" | "standing" | "rule"} key @param {string} all @param {string[]} [order] */
function chooser(key, all, order) {
  const groups = grouped(findings, (finding) => finding[key]);
  const options = (order ?? [...groups.keys()].sort()).map((value) =>
    set(h("option", `${value} (${number(groups.get(value)?.length ?? 0)})`), { value }),
  );
  const element = h("select", set(h("option", all), { value: "" }), options);
  return {
    key,
    input: /** @type {HTMLSelectElement} */ (set(element, { name: key, "aria-label": key })),
  };
}

export const searchBox = /** @type {HTMLInputElement} */ (
  set(h("input"), {
    type: "search",
    name: "q",
    placeholder: "Search file, function or text",
    "aria-label": "Search",
  })
);
const choosers = [
  chooser("severity", "Any severity", SEVERITIES),
  ...(hasStandings ? [chooser("standing", "Any status", STANDINGS)] : []),
  chooser("rule", "Any rule"),
];
const controls = [{ key: "q", input: searchBox }, ...choosers];
const findingList = h("ul.items");
const pager = h(".pager");
const findingPane = set(h(".pane"), { tabindex: -1 });
const findingsElement = h(
  ".split",
  set(
    h(
      "aside",
      h(
        "search",
        controls.map(({ input }) => input),
      ),
      findingList,
      pager,
    ),
    { "aria-label": "Findings" },
  ),
  findingPane,
);

let matches = findings;
/** @type {Finding | undefined} */
let opened;
let listState = "";

for (const { key, input } of controls)
  input.addEventListener(input === searchBox ? "input" : "change", () =>
    slide(amended("findings", { [key]: input.value, id: null, step: null, page: null })),
  );
searchBox.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  openFinding(matches[0]);
  findingPane.focus();
});

function filtered() {
  const words = param("q").toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = choosers
    .map(({ key }) => ({ key, value: param(key) }))
    .filter(({ value }) => value);
  return findings.filter(
    (finding) =>
      chosen.every(({ key, value }) => finding[key] === value) &&
      words.every((word) => searchText(finding).includes(word)),
  );
}

/** @param {Finding} finding */
function addressOf(finding) {
  return amended("findings", { id: idOf(finding), step: null, page: null });
}

/** @param {Finding | undefined} finding */
function openFinding(finding) {
  if (finding) slide(addressOf(finding));
}

/** @param {number} by */
function stepTrace(by) {
  const numbers = opened?.trace.map((_, i) => i + 1) ?? [];
  const step = neighbour(numbers, Number(param("step")), by);
  if (opened && step) slide(amended("findings", { id: idOf(opened), step }));
}

/** @param {number} page @param {number} pages */
function drawPager(page, pages) {
  /** @param {number} to @param {string} label */
  const turn = (to, label) => {
    const go = () => {
      slide(amended("findings", { page: to }));
      findingList.querySelector("a")?.focus();
    };
    return pages > 1 && set(button("", go, label), { disabled: (to < 1 || to > pages) && "" });
  };
  const first = (page - 1) * PAGE_SIZE + 1;
  const range =
    pages > 1 ? `${number(first)}–${number(Math.min(page * PAGE_SIZE, matches.length))} of ` : "";
  const total =
    matches.length < findings.length ? ` matching, of ${number(findings.length)}` : " in all";
  fill(
    pager,
    set(h("span", range, number(matches.length), total), { role: "status" }),
    turn(page - 1, "Previous"),
    turn(page + 1, "Next"),
  );
}

function drawList() {
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const openedPage = Math.floor((opened ? matches.indexOf(opened) : 0) / PAGE_SIZE) + 1;
  const page = Math.max(1, Math.min(pages, Math.floor(Number(param("page"))) || openedPage));
  const shown = matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const state = JSON.stringify([page, controls.map(({ key }) => param(key))]);
  if (state !== listState) {
    listState = state;
    fill(
      findingList,
      shown.map((finding) => h("li", findingLink(finding, addressOf(finding)))),
      !shown.length &&
        h("li.empty", "No finding matches. ", link("", href("findings"), "Clear the filters")),
    ).scrollTop = 0;
    drawPager(page, pages);
  }
  findingList.querySelectorAll(".item").forEach((item, i) => {
    set(/** @type {HTMLElement} */ (item), { "aria-current": shown[i] === opened && "true" });
  });
}

/** @param {Finding | undefined} finding */
function drawPane(finding) {
  const back = link(".back", amended("findings", { id: null, step: null }), "‹ All findings");
  if (!finding) {
    const absent = param("id") && "This report has no such finding. It may have been fixed.";
    fill(findingPane, back, h("p.empty", absent));
  } else if (finding !== opened) {
    fill(findingPane, back, findingArticle(finding, stepTrace)).scrollTop = 0;
  } else {
    findingPane.firstElementChild?.replaceWith(back);
  }
  opened = finding;
}

/** @type {View} */
export const findingsView = {
  name: "findings",
  title: "Findings",
  count: findings.length,
  show() {
    for (const { key, input } of controls) if (input.value !== param(key)) input.value = param(key);
    matches = filtered();
    const id = param("id");
    drawPane(id ? findings.find((finding) => idOf(finding) === id) : matches[0]);
    drawList();
    findingsElement.classList.toggle("opened", Boolean(id));
    return findingsElement;
  },
  reveal() {
    if (findingList.contains(document.activeElement)) findingPane.focus();
    findingList.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    markStep(findingPane, Number(param("step")))?.scrollIntoView({ block: "nearest" });
  },
  move: (by) => openFinding(neighbour(matches, opened, by)),
  step: stepTrace,
};
