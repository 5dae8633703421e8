// Shows the changes to one file, with findings under the lines that they are about.
import { highlight, tokenize } from "./code.js";
import { counted, fill, h, set } from "./dom.js";
import { findingLink } from "./results.js";

/** A longer one starts folded, unless a finding lies in it. */
const LONG_DIFF = 400;
/** A hunk can start inside a comment, which only the layout of its lines then shows. */
const IN_COMMENT = /^\s*\*(?:\s|\/$|$)/;

/** @param {DiffLine} line */
function diffLine([oldLine, newLine, text]) {
  const [sign, code] = [text.charAt(0), text.slice(1)];
  if (sign === "@") return h(".line.hunk", h("code.text", text));
  return h(
    `.line${{ "+": ".added", "-": ".removed" }[sign] ?? ""}`,
    h("span.gutter.old", sign !== "+" && oldLine),
    h("span.gutter", sign !== "-" && newLine),
    h("span.sign", sign),
    highlight(IN_COMMENT.test(code) ? [{ kind: "comment", text: code }] : tokenize(code).flat()),
  );
}

/** @param {DiffFile} file @param {{finding: Finding, line: DiffLine | undefined}[]} anchors */
export function fileDiff({ from, to, lines }, anchors = []) {
  const renamed = from && to && from !== to;
  const name = [
    renamed && `${from} → `,
    h("b", to ?? from),
    !from && " (new)",
    !to && " (deleted)",
  ];
  /** @param {DiffLine} line */
  const row = (line) => [
    diffLine(line),
    anchors.map((anchor) => anchor.line === line && h(".comment-box", findingLink(anchor.finding))),
  ];
  const body = h(".code");
  const element = h("details.excerpt", h("summary", h("span.place", name)), body);
  const draw = () =>
    fill(body, lines.length ? lines.map(row) : h("p.absent", "No line of text changes."));
  if (lines.length <= LONG_DIFF || anchors.some(({ line }) => line && lines.includes(line))) {
    draw();
    return set(element, { open: "" });
  }
  element.firstElementChild?.append(h("span.count", counted(lines.length, "line")));
  element.addEventListener("toggle", draw, { once: true });
  return element;
}
