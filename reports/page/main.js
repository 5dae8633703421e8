// Chooses the view from the address, and handles the keys.
import { byId, fill, h, link, number, set } from "./dom.js";
import { findingsView, searchBox } from "./findings.js";
import { mapView } from "./map.js";
import { overviewView } from "./overview.js";
import { results } from "./results.js";
import { href, route, slide } from "./route.js";
import { seriesView } from "./series.js";

const views = [overviewView, findingsView, seriesView, mapView].filter((view) =>
  view === mapView ? results.map : view.count !== 0,
);
const home = results.opens_on_map ? mapView : seriesView.count ? seriesView : overviewView;
const tabs = views.map(({ name, title, count }) =>
  link("", href(name), title, count && h("span.count", number(count))),
);

function currentView() {
  return views.find(({ name }) => name === route().view) ?? home;
}

function render() {
  const view = currentView();
  const focused = document.activeElement?.id;
  const element = view.show();
  if (!element.isConnected) fill(byId("view"), element).scrollTop = 0;
  // A view that is drawn anew must not take the keyboard's place away.
  if (focused && focused !== "view")
    document.getElementById(focused)?.focus({ preventScroll: true });
  // The keys that scroll act on what has the focus.
  if ([document.body, byId("view")].some((each) => each === document.activeElement))
    /** @type {HTMLElement} */ (element.querySelector(".pane") ?? byId("view")).focus();
  view.reveal?.();
  tabs.forEach((tab, i) => {
    set(tab, { "aria-current": views[i] === view && "page" });
  });
  document.title = [view.title, results.tree, "pteflow"].filter(Boolean).join(" · ");
}

function isDark() {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

function labelTheme() {
  byId("theme").textContent = isDark() ? "Light" : "Dark";
}

function toggleTheme() {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  labelTheme();
}

function startSearch() {
  if (!views.includes(findingsView)) return;
  if (currentView() !== findingsView || !searchBox.checkVisibility()) slide(href("findings"));
  searchBox.focus();
  searchBox.select();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  j: () => currentView().move(1),
  k: () => currentView().move(-1),
  n: () => currentView().step?.(1),
  p: () => currentView().step?.(-1),
  t: toggleTheme,
  "/": startSearch,
  "?": () => byId("keys").click(),
  ...Object.fromEntries(tabs.map((tab, i) => [i + 1, () => tab.click()])),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  const isTyping = event.target === searchBox;
  if (isTyping && event.key === "Escape") searchBox.blur();
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", render);
byId("theme").addEventListener("click", toggleTheme);

fill(byId("tabs"), tabs);
fill(
  byId("subject"),
  results.coverage.failures.length > 0 && link(".tag.incomplete", href("overview"), "incomplete"),
  h("span", [results.tree, results.commit?.slice(0, 12), results.arch].filter(Boolean).join(" · ")),
);
labelTheme();
render();
