"""A semantic patch is as mild as the flow engine where the model says so."""

from harness import WRONG, KernelTest


class PatternNotes(KernelTest):
    engines = "cocci"

    def test_boot_tables(self) -> None:
        self.write("arch/x86/boot/tables.c", WRONG)
        self.write("arch/x86/kernel/early.c", WRONG.replace("unmap", "__startup_64"))
        self.write("drivers/late.c", WRONG)
        self.assertEqual({found["file"]: found["severity"] for found in self.report()["findings"]},
                         {"arch/x86/boot/tables.c": "note", "arch/x86/kernel/early.c": "note",
                          "drivers/late.c": "warning"})
