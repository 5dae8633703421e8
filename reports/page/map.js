// The address space, with what can be global in it on each machine.
import { fill, grouped, h, link, list, neighbour, prose, section, sentence, set } from "./dom.js";
import { placeLabel, results } from "./results.js";
import { amended, param, slide } from "./route.js";

/** @type {Record<Globality, string>} */
const MEANINGS = {
  never: "are never global",
  may: "may be global",
  always: "are always global",
  unknown: "could not be decided",
};

/** The map once this many patches are applied. @param {number} count */
function mapAfter(count) {
  const last = results.patches.findLast((patch) => patch.number <= count && patch.map);
  return /** @type {Mapped} */ (last ?? results);
}

/** @param {Mapped} mapped @param {string} area @param {string} machine */
function answer(mapped, area, machine) {
  return mapped.areas[area]?.[machine] ?? "unknown";
}

/** @param {Globality} globality */
export function globalityLabel(globality) {
  return h("span.key", h(`span.swatch.${globality}`), globality);
}

/** The cells that a patch changes. @param {Patch} patch */
export function mapChanges({ number, map }) {
  if (!map || !results.map) return [];
  const [before, after] = [mapAfter(number - 1), mapAfter(number)];
  return map.areas
    .flatMap(({ name: area }) =>
      map.machines.map(({ name: machine }) => ({
        area,
        machine,
        from: answer(before, area, machine),
        to: answer(after, area, machine),
      })),
    )
    .filter(({ from, to }) => from !== to);
}

function selection() {
  const patch = Number(param("patch") || (results.patches.findLast(({ map }) => map)?.number ?? 0));
  const mapped = mapAfter(patch);
  const { machines } = mapped.map;
  // The picture has the high addresses on top.
  const areas = mapped.map.areas.toReversed();
  const area = areas.find(({ name }) => name === param("area")) ?? areas[0];
  const machine = machines.find(({ name }) => name === param("machine")) ?? machines[0];
  return { patch, mapped, areas, machines, area, machine };
}

/** @param {ReturnType<typeof selection>} chosen @param {Area} area @param {Described} machine */
function block(chosen, area, machine) {
  const now = answer(chosen.mapped, area.name, machine.name);
  const was = answer(mapAfter(chosen.patch - 1), area.name, machine.name);
  const address = amended("map", { area: area.name, machine: machine.name });
  const element = link(`.block.${now}`, address, h("span", was !== now && [h("s", was), " "], now));
  element.classList.toggle("changed", was !== now);
  return set(element, {
    id: `cell-${area.name}-${machine.name}`,
    "aria-current": area === chosen.area && machine === chosen.machine && "true",
  });
}

/** @param {ReturnType<typeof selection>} chosen */
function picture(chosen) {
  const heads = chosen.machines.map(({ name, description }) =>
    set(h("th", name), {
      scope: "col",
      title: description,
      style: `width: ${100 / chosen.machines.length}%`,
    }),
  );
  const rows = chosen.areas.map((area) =>
    h(
      area.user_visible ? "tr.visible" : "tr",
      set(h("th", h("span", area.name), area.user_visible && h("span.tag.user", "user-visible")), {
        scope: "row",
      }),
      chosen.machines.map((machine) => h("td", block(chosen, area, machine))),
    ),
  );
  return h(
    "table.space",
    h("thead", h("tr", h("td.axis", "↑ high addresses"), heads)),
    h("tbody", rows),
    h("tfoot", h("tr", h("td.axis", "↓ low addresses"))),
  );
}

/** @param {Mapped} mapped @param {Area} area @param {Described} machine */
function cellDetails(mapped, area, machine) {
  const stores = area.stores[machine.name] ?? [];
  const meaning = MEANINGS[answer(mapped, area.name, machine.name)];
  return h(
    ".decision",
    h("h2", "On ", h("code", machine.name), ", the pages of ", h("code", area.name), ` ${meaning}`),
    [area, machine].map(
      ({ name, description }) =>
        description && h("p.about", h("b", name), ": ", prose(description)),
    ),
    stores.length
      ? [...grouped(stores, ({ text }) => text)].map(([text, some]) =>
          section([sentence(text), " ", h("span.count", some.length)], list(some, placeLabel)),
        )
      : section("No store of this build was seen to map it on this machine"),
  );
}

/** @param {number} current */
function stateLinks(current) {
  const numbers = results.patches.filter((patch) => patch.map).map((patch) => patch.number);
  const states = [0, ...numbers].map((patch) =>
    set(
      link(
        ".chip",
        amended("map", { patch: String(patch) }),
        patch ? `After patch ${patch}` : "Before the series",
      ),
      {
        id: `state-${patch}`,
        "aria-current": patch === current && "true",
      },
    ),
  );
  return h("p.states", states, !numbers.length && h("span.quiet", "No patch changes the map."));
}

const mapElement = h(".sheet.wide");

/** @type {View} */
export const mapView = {
  name: "map",
  title: "Map",
  show() {
    const chosen = selection();
    const scrolled = mapElement.querySelector(".scroller")?.scrollLeft ?? 0;
    const scroller = h(".scroller", picture(chosen));
    const legend = /** @type {Globality[]} */ (Object.keys(MEANINGS)).map(globalityLabel);
    fill(
      mapElement,
      h("h1", "What can be global"),
      h(
        "p.about",
        "A global page stays in the TLB when the address space changes. A user-visible area is mapped, wholly or in part, by the user page tables under isolation.",
      ),
      results.patches.length > 0 && stateLinks(chosen.patch),
      h(
        ".columns.atlas",
        h(
          ".card.padded",
          scroller,
          h("p.legend", h("span.quiet", "Its pages are global:"), legend),
        ),
        chosen.area && chosen.machine && cellDetails(chosen.mapped, chosen.area, chosen.machine),
      ),
    );
    scroller.scrollLeft = scrolled;
    return mapElement;
  },
  reveal() {
    if (param("area"))
      mapElement
        .querySelector(".block[aria-current]")
        ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  },
  move(by) {
    const { areas, area } = selection();
    slide(amended("map", { area: neighbour(areas, area, by)?.name ?? null }));
  },
  step(by) {
    const { machines, machine } = selection();
    slide(amended("map", { machine: neighbour(machines, machine, by)?.name ?? null }));
  },
};
