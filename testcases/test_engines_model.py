"""How the other engines follow the model."""

from harness import WRONG, KernelTest, rules_of
from test_engines import SparseTest


class PatternNotes(KernelTest):
    engines = "cocci"

    def test_boot_tables(self) -> None:
        self.write("arch/x86/boot/compressed/tables.c", WRONG)
        self.write("arch/x86/kernel/head64.c", WRONG.replace("unmap", "__startup_64"))
        self.write("drivers/late.c", WRONG.replace("unmap", "__startup_64"))
        self.assertEqual({found["file"]: found["severity"] for found in self.report()["findings"]},
                         {"arch/x86/boot/compressed/tables.c": "note",
                          "arch/x86/kernel/head64.c": "note", "drivers/late.c": "warning"})


class Addition(SparseTest):
    engines = "sparse"

    def test_sparse_runs_with_an_addition_to_the_model(self) -> None:
        self.source("r->flags = pte_val(pte);")
        addition = self.write("vendor/more.yaml", "model: x86\nvocabulary: acme_write_pte\n")
        self.assertEqual(rules_of(self.report("--rules", addition.parent)), ["flag-truncated"])
