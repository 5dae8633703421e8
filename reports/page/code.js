// Shows C source.
import { h } from "./dom.js";
import { results } from "./results.js";

const KEYWORDS =
  "asm break case const continue default do else enum extern for goto if inline return sizeof " +
  "static struct switch typedef typeof union volatile while bool char int long short signed " +
  "unsigned void";
const TOKENS = {
  comment: String.raw`/\*[^]*?(?:\*/|(?![^]))|//.*`,
  string: String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'`,
  keyword: String.raw`^[ \t]*#[ \t]*\w+|\b(?:${KEYWORDS.replaceAll(" ", "|")})\b`,
  number: String.raw`\b\d\w*`,
  constant: String.raw`\b(?:_+|[A-Z])[A-Z][A-Z\d_]*\b`,
};
const KINDS = Object.keys(TOKENS);
const TOKEN = new RegExp(
  Object.values(TOKENS)
    .map((pattern) => `(${pattern})`)
    .join("|"),
  "gm",
);

/** @typedef {{kind: string, text: string}[]} Line */

/** @param {string} text @returns {Line[]} */
export function tokenize(text) {
  /** @type {Line[]} */
  const lines = [[]];
  // Splitting gives the text before a match, then each group of the match.
  text
    .replace(/\r\n/g, "\n")
    .replace(/^\ufeff|\n$/g, "")
    .split(TOKEN)
    .forEach((part, at) => {
      const kind = KINDS[(at % (KINDS.length + 1)) - 1] ?? "";
      part?.split("\n").forEach((piece, i) => {
        if (i) lines.push([]);
        if (piece) lines.at(-1)?.push({ kind, text: piece });
      });
    });
  return lines;
}

/** @type {Line[][]} */
const tokenized = [];

/** The lines of a file as the finding saw it, if the report has them.
 * @param {Finding} finding @param {Place} place */
export function linesOf(finding, { file, line }) {
  const number = file && Object.hasOwn(finding.sources, file) ? finding.sources[file] : undefined;
  if (number === undefined) return undefined;
  tokenized[number] ??= tokenize(results.sources[number] ?? "");
  return line > 0 && line <= tokenized[number].length ? tokenized[number] : undefined;
}

/** @param {Line} line */
export function textOf(line) {
  return line.map((token) => token.text).join("");
}

/** An expression that starts with a variable, or else one word or operator. */
const MARKED =
  /^[*&~!]*[a-z_]*[a-z]\w*\b(?!\()(?:[^(),;/]|\((?:[^()]|\([^()]*\))*\))*(?<!\s)|^[*&~!]*\w+|^\S/;

/** What starts at a column, which counts bytes from 1.
 * @param {string} text @param {number} column */
function spanAt(text, column) {
  const bytes = new TextEncoder().encode(text).subarray(0, column - 1);
  const start = new TextDecoder().decode(bytes).length;
  return { start, end: start + (text.slice(start).match(MARKED)?.[0].length ?? 0) };
}

/** @param {Line} line @param {number} column of what to mark, or 0 */
export function highlight(line, column = 0) {
  const { start, end } = column ? spanAt(textOf(line), column) : { start: 0, end: 0 };
  let offset = 0;
  const parts = line.map(({ kind, text }) => {
    const [from, to] = [Math.max(0, start - offset), Math.max(0, end - offset)];
    const marked = text.slice(from, to);
    offset += text.length;
    const content = marked ? [text.slice(0, from), h("mark", marked), text.slice(to)] : text;
    return kind ? h(`span.${kind}`, content) : content;
  });
  return h("code.text", parts);
}

/** @param {string} text */
export function snippet(text) {
  return h(
    ".code",
    tokenize(text).map((line) => h(".line", highlight(line))),
  );
}
