"""Compares pteflow's verdicts on random programs with what happens when they run."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import memory_programs
import programs
from harness import CLEAN, FINDINGS, FLAGS, Json, pteflow
from program_tree import CLAIMS, MAIN, STORE, Program, Store, write_tree

# The values of PTEFLOW_ENTER. The default is to have none.
MODES = ["default", "all", "none"]
# The verdict of a store that the report lacks.
UNCOUNTED = "uncounted"
# One seed in so many is of the arithmetic kind, which costs far more.
ARITHMETIC = 100
SANITIZERS = ["-fsanitize=undefined,address", "-fno-sanitize-recover=all"]


class Failure(Exception):
    """The programs could not be compiled, run or checked."""


@dataclass
class WrongProof:
    store: Store
    mode: str
    claim: str
    verdict: str

    def headline(self) -> str:
        return (f"seed {self.store.program.seed}, mode {self.mode}: {self.claim} came true, but is "
                f"{self.verdict} at `{self.store.text.removesuffix(STORE).strip()}`")

    def __str__(self) -> str:
        return f"{self.headline()}\n{self.store.program.source()}"


@dataclass
class Outcome:
    # Claims on stores, by mode, verdict and whether they came true.
    tally: Counter[tuple[str, str, bool]] = field(default_factory=Counter)
    # The first of each program in each mode.
    wrong: list[WrongProof] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.tally += other.tally
        self.wrong += other.wrong

    def share(self, mode: str, verdict: str, happened: bool) -> float:
        """How many of the claims that came true, or of those that did not, have this verdict."""
        cases = sum(count for (its_mode, _, its), count in self.tally.items()
                    if (its_mode, its) == (mode, happened))
        return self.tally[mode, verdict, happened] / max(cases, 1)

    def smallest(self, count: int) -> list[WrongProof]:
        firsts = {wrong.store.program.seed: wrong for wrong in reversed(self.wrong)}
        return sorted(firsts.values(), key=lambda wrong: (
            len(wrong.store.program.source()), wrong.store.program.seed))[:count]


def arithmetic_program(seed: int) -> Program:
    function = programs.Generator(seed).function(f"start_{seed}").removesuffix(" }\n")
    text = f"{programs.HELPERS.partition(chr(10))[2]}{function} {STORE}\n}}\n"
    text = re.sub(r"\b(pair|table|blend|guard|toggle|swapped|spill)\b", rf"\1_{seed}", text)
    return Program(seed, {MAIN: text}, [f"start_{seed}(p, n)"])


def generate(seed: int) -> Program:
    if seed % ARITHMETIC == ARITHMETIC - 1:
        return arithmetic_program(seed)
    return memory_programs.Generator(seed).program()


def write(home: Path, seeds: Sequence[int]) -> list[Store]:
    return write_tree(home, [generate(seed) for seed in seeds], FLAGS)


def run_natively(home: Path, sanitize: bool) -> list[int]:
    # Random code repeats conditions and has pointless ones, which gcc would warn of.
    compile = ["gcc", *FLAGS, "-O0", "-w", "-pipe", "-fno-strict-aliasing",
               *SANITIZERS * sanitize, "../driver.c", "-o", "../driver"]
    for command in compile, ["../driver"]:
        done = subprocess.run(
            command, cwd=home / "linux", capture_output=True, text=True, timeout=600, check=False,
            env={**os.environ, "ASAN_OPTIONS": "detect_stack_use_after_return=1"})
        if done.returncode:
            raise Failure(f"{command[0]} ended with {done.returncode}:\n{done.stderr[:4000]}")
    return [int(word) for word in done.stdout.split()]


def check_arguments(home: Path) -> list[str]:
    return ["check", f"{home}/linux", "--compile-commands", f"{home}/compile_commands.json",
            "--rules", f"{home}/rules", "--cache-dir", f"{home}/cache", "--engines", "flow"]


def check(home: Path, mode: str) -> dict[tuple[str, int], list[Json]]:
    """The report's stores on each line."""
    environment = {name: value for name, value in os.environ.items() if name != "PTEFLOW_ENTER"}
    if mode != "default":
        environment["PTEFLOW_ENTER"] = mode
    done = pteflow(*check_arguments(home), "--format", "json", "-j1", env=environment, timeout=600)
    if done.returncode not in (CLEAN, FINDINGS):
        raise Failure(f"pteflow ended with {done.returncode} in mode {mode}:\n"
                      f"{done.stderr[-4000:]}")
    lines = defaultdict(list)
    for store in json.loads(done.stdout)["coverage"]["verdicts"]:
        lines[store["file"], store["line"]].append(store)
    return lines


def verdict_of(stores: list[Json], rule: str) -> str:
    verdicts = {store["rules"].get(rule, {}).get("verdict", "proved") for store in stores}
    return next((each for each in ("violated", "unknown", "proved") if each in verdicts), UNCOUNTED)


def compare(stores: list[Store], seen: list[int], mode: str,
            lines: dict[tuple[str, int], list[Json]]) -> Outcome:
    outcome = Outcome()
    wrong: dict[int, WrongProof] = {}
    # A table that is given to code which cannot be found is an unknown store at the call.
    marked = {(store.file, store.line) for store in stores}
    at_calls = {each["function"].rpartition("_")[2] for line in lines.keys() - marked
                for each in lines[line] if each["verdict"] == "unknown"}
    for store, mask in zip(stores, seen, strict=True):
        for number, claim in enumerate(CLAIMS):
            verdict = verdict_of(lines.get((store.file, store.line), []), f"claim-{number}")
            if verdict == UNCOUNTED and str(store.program.seed) in at_calls:
                verdict = "unknown"
            happened = bool(mask >> number & 1)
            outcome.tally[mode, verdict, happened] += 1
            if happened and verdict in ("proved", UNCOUNTED):
                wrong.setdefault(store.program.seed, WrongProof(store, mode, claim, verdict))
    outcome.wrong += wrong.values()
    return outcome


def judge(seeds: Sequence[int], sanitize: bool = False) -> Outcome:
    """Runs the programs once, and checks them together in each mode."""
    outcome = Outcome()
    with tempfile.TemporaryDirectory(prefix="pteflow-programs-") as folder:
        home = Path(folder)
        stores = write(home, seeds)
        seen = run_natively(home, sanitize)
        for mode in MODES:
            outcome.add(compare(stores, seen, mode, check(home, mode)))
    return outcome
