"""Random programs: what pteflow proves about a store must hold whenever the program is run.

PTEFLOW_SEEDS=FIRST:END tries other seeds of the arithmetic kind, and scripts/random-programs
many more of all kinds.
"""

import os
import subprocess
import unittest
from collections import Counter

from harness import FLAGS as COMPILER_FLAGS, KernelTest
from program_judge import Outcome, judge
from program_tree import write_rules
from programs import FLAGS, HELPERS, Generator

FILE = "drivers/random.c"
FUNCTIONS = 100
SEEDS = range(*map(int, os.environ.get("PTEFLOW_SEEDS", "0:5").split(":")))

# Each becomes a rule. The pairs show whether bits stay related.
CLAIMS = [f"{sign}new.{flag}" for flag in FLAGS for sign in ("", "!")] + [
    "!new.PRESENT && new.GLOBAL", "new.RW != new.DIRTY", "new.PWT && new.PCD"]

# Prints, for each function, which claims came true. The model assumes ACCESSED of a live entry.
DRIVER = """\
#include "{file}"
int printf(const char *format, ...);
static void (*const functions[])(pte_t *, unsigned int) = {{{names}}};
int main(void)
{{
    for (int f = 0; f < {count}; f++) {{
        unsigned long seen = 0;
        for (unsigned int input = 0; input < 512 * 16; input++) {{
            pte_t entry = {{input % 512}};
            if (entry.pte && !(entry.pte & _PAGE_ACCESSED))
                continue;
            functions[f](&entry, input / 512);
            struct {{ bool {fields}; }} new = {{{values}}};
            seen |= {claims};
        }}
        printf("%lu\\n", seen);
    }}
}}
"""


class Programs(KernelTest):
    def run_natively(self) -> list[int]:
        driver = self.home / "driver.c"
        driver.write_text(DRIVER.format(
            file=self.tree / FILE, count=FUNCTIONS, fields=", ".join(FLAGS),
            names=", ".join(f"f{i}" for i in range(FUNCTIONS)),
            values=", ".join(f"entry.pte & _PAGE_{flag}" for flag in FLAGS),
            claims=" | ".join(f"({claim} ? 1UL << {i} : 0)" for i, claim in enumerate(CLAIMS))))
        # Random code repeats conditions and has pointless ones, which gcc would warn of.
        subprocess.run(["gcc", *COMPILER_FLAGS, "-w", driver, "-o", self.home / "driver"],
                       cwd=self.tree, check=True, timeout=120)
        printed = subprocess.check_output(self.home / "driver", timeout=120)
        return [int(word) for word in printed.split()]

    def compare(self, seed: int) -> None:
        rules = self.home / "rules"
        write_rules(rules, CLAIMS)
        generator = Generator(seed)
        functions = [generator.function(f"f{i}") for i in range(FUNCTIONS)]
        self.write(FILE, HELPERS + "".join(functions))
        stores = {store["function"]: store["rules"]
                  for store in self.report("--rules", rules)["coverage"]["verdicts"]}

        tally: Counter[tuple[str, bool]] = Counter()
        for i, seen in enumerate(self.run_natively()):
            for number, claim in enumerate(CLAIMS):
                verdict = stores[f"f{i}"].get(f"claim-{number}", {}).get("verdict", "proved")
                happens = bool(seen >> number & 1)
                self.assertFalse(happens and verdict == "proved", f"{claim} in {functions[i]}")
                tally[verdict, happens] += 1

        # Answering "unknown" or "violated" every time would be sound too.
        for right, happens in (("proved", False), ("violated", True)):
            cases = sum(count for (_, its), count in tally.items() if its == happens)
            self.assertGreater(tally[right, happens], 0.8 * cases, tally)


class MixedPrograms(unittest.TestCase):
    outcome: Outcome

    @classmethod
    def setUpClass(cls) -> None:
        cls.outcome = judge(range(1000))

    def test_no_run_breaks_a_proof(self) -> None:
        if self.outcome.wrong:
            self.fail(f"{len(self.outcome.wrong)} wrong proofs, such as\n"
                      + "\n".join(map(str, self.outcome.smallest(3))))

    def test_variable_whose_writes_rest_on_its_own_value(self) -> None:
        self.assertFalse(judge(range(401042, 401043)).wrong)

    def test_enough_is_decided(self) -> None:
        self.assertGreater(self.outcome.share("default", "proved", happened=False), 0.42)
        self.assertGreater(self.outcome.share("default", "violated", happened=True), 0.62)


def add_seed(seed: int) -> None:
    def test(self: Programs) -> None:
        self.compare(seed)

    setattr(Programs, f"test_seed_{seed}", test)


for each in SEEDS:
    add_seed(each)
