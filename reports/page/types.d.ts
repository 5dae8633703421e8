// What reports/html.c puts into the page. The keys of the findings file are in docs/output.md.

type Severity = "error" | "warning" | "note";
type Standing = "new" | "old" | "fixed" | "suppressed";
type Verdict = "proved" | "violated" | "unknown";
type Globality = "never" | "may" | "always" | "unknown";

interface Place {
  file: string | null;
  line: number;
  column: number;
  function: string | null;
}

interface Note extends Place {
  text: string;
  entry?: string;
}

interface Finding extends Place {
  rule: string;
  severity: Severity;
  standing: Standing;
  engine: string;
  message: string;
  fingerprint: string;
  /** Alternatives, each of which holds if all its terms do. */
  when: string[][];
  area: string | null;
  before: string | null;
  after: string | null;
  flag: string | null;
  fix: string | null;
  diff: DiffFile[];
  suppression: string | null;
  configurations: string[];
  trace: Note[];
  macros: Note[];
  places: Place[];
  /** A file's place in Results.sources. */
  sources: Record<string, number>;
  /** The number of a patch, or 0. */
  introduced_by: number;
  fixed_by: number;
}

interface Store extends Place {
  verdict: Verdict;
  rules: Record<string, { verdict: Verdict; reason?: string }>;
}

interface Described {
  name: string;
  description: string | null;
}

interface Area extends Described {
  user_visible: boolean;
  stores: Record<string, Note[]>;
}

interface Mapped {
  areas: Record<string, Record<string, Globality>>;
  map: { machines: Described[]; areas: Area[] };
}

type DiffLine = [oldLine: number, newLine: number, text: string];

interface DiffFile {
  from: string | null;
  to: string | null;
  lines: DiffLine[];
}

interface Patch extends Partial<Mapped> {
  number: number;
  subject: string;
  author: string | null;
  commit: string | null;
  remarks: Note[];
  files: DiffFile[];
}

interface Rule {
  id: string;
  summary: string;
  description: string | null;
  wrong: string | null;
  right: string | null;
  /** The letters of flags. */
  highlights: string[];
}

interface Results extends Partial<Mapped> {
  program: string;
  opens_on_map: boolean;
  tree: string | null;
  commit: string | null;
  arch: string | null;
  configuration: string | null;
  engines: string[];
  flags: { letter: string; macro: string | null; typical: boolean }[];
  rules: Rule[];
  findings: Finding[];
  patches: Patch[];
  sources: string[];
  coverage: {
    files: string[];
    files_in_build: number;
    stores: Record<Verdict, number>;
    verdicts: Store[];
    failures: Note[];
    limits: Note[];
    unsupported: Note[];
  };
}

// The page's own types.

type Child = Node | string | number | false | null | undefined | Child[];
type Changes = Record<string, string | number | null>;

interface View {
  name: string;
  title: string;
  count?: number;
  /** Brings the view up to the address, and returns its element. */
  show(): HTMLElement;
  /** Runs once that element is in the document. */
  reveal?(): void;
  /** The keys j and k. */
  move(by: number): void;
  /** The keys n and p. */
  step?(by: number): void;
}
