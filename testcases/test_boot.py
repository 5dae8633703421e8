"""Plants one mistake at a time in the miniature kernel's boot, PTI and attribute code."""

from harness import ALL_FLAGS, INCLUDE, INCOMPLETE, KernelTest

INIT = "arch/x86/mm/init.c"
BOOT = "arch/x86/kernel/boot.c"
PTI = "arch/x86/mm/pti.c"
SET_MEMORY = "arch/x86/mm/set_memory.c"
ENTRY_AREA = "arch/x86/mm/entry_area.c"
HIDE_IMAGE = "    set_memory_nonglobal((unsigned long)_text, (unsigned long)_end);\n"


class Mistakes(KernelTest):
    def assert_found(self, *expected: tuple[str, str, str]) -> None:
        """The findings are just these, each as its rule, its file and a part of its message."""
        found = [(finding["rule"], finding["file"],
                  next((part for _, _, part in expected if part in finding["message"]),
                       finding["message"]))
                 for finding in self.report()["findings"]]
        self.assertEqual(sorted(found), sorted(expected))

    def test_unedited_kernel_is_proved_with_every_rule_on(self):
        self.flags += ALL_FLAGS
        report = self.report()
        self.assertEqual(report["findings"], [])
        self.assertEqual(report["coverage"]["stores"], {"proved": 6, "violated": 0, "unknown": 0})
        self.assertEqual(report["coverage"]["limits"], [])

    def test_default_mask_keeps_global_under_pti(self):
        self.edit(INIT, "__default_kernel_pte_mask &= ~_PAGE_GLOBAL",
                  "__default_kernel_pte_mask &= ~0UL")
        self.assert_found(("mask-misuse", INIT, "keeps _PAGE_GLOBAL under PTI"))

    def test_default_mask_is_set_before_pti_is_decided(self):
        self.edit(INIT, "    pti_check_boottime_disable();\n    probe_global();",
                  "    probe_global();\n    pti_check_boottime_disable();")
        self.assert_found(("mask-misuse", INIT, "keeps _PAGE_GLOBAL under PTI"))

    def test_default_mask_loses_global_without_pti(self):
        self.edit(INIT, "    if (cpu_feature_enabled(X86_FEATURE_PTI))\n        __default",
                  "    __default")
        self.assert_found(("mask-misuse", INIT, "lacks _PAGE_GLOBAL although PTI is off"))

    def test_default_mask_is_set_before_nx_is_probed(self):
        self.edit(BOOT, "    probe_nx();\n    init_mem_mapping();",
                  "    init_mem_mapping();\n    probe_nx();")
        self.assert_found(("mask-misuse", INIT, "disagree about _PAGE_NX"))

    def test_supported_mask_ignores_pge(self):
        self.edit(INIT, "!boot_cpu_has(X86_FEATURE_PGE)", "false")
        messages = [finding["message"] for finding in self.report()["findings"]]
        self.assertIn("__supported_pte_mask does not have _PAGE_GLOBAL exactly when the CPU has "
                      "PGE", messages)

    def test_supported_mask_ignores_nx(self):
        self.edit(INIT, "!boot_cpu_has(X86_FEATURE_NX)", "false")
        messages = [finding["message"] for finding in self.report()["findings"]]
        self.assertIn("__supported_pte_mask keeps _PAGE_NX on a CPU without NX", messages)

    def map_early(self, before: str, mask: str) -> None:
        self.edit(BOOT, "void __init setup_arch", "static void __init map_early(void)\n{\n"
                  f"    set_pte(lookup_address(0), __pte((_KERNPG_TABLE | _PAGE_NX) & {mask}));\n"
                  "}\nvoid __init setup_arch")
        self.edit(BOOT, before, "map_early();\n" + before)

    def test_default_mask_is_used_before_it_is_set(self):
        self.map_early("init_mem_mapping();", "__default_kernel_pte_mask")
        self.assert_found(("mask-misuse", BOOT, "is not set yet"))

    def test_supported_mask_is_used_before_nx_is_probed(self):
        self.map_early("probe_nx();", "__supported_pte_mask")
        self.assert_found(("unsupported-bit", BOOT, "before __supported_pte_mask knows"))

    def test_supported_mask_is_used_in_time(self):
        self.map_early("init_mem_mapping();", "__supported_pte_mask")
        self.assert_found()

    def test_boot_that_cannot_be_followed_is_incomplete(self):
        self.edit(BOOT, "x86_64_start_kernel", "some_other_entry")
        done = self.check()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertIn("the boot code could not be followed", done.stderr)

    def test_image_stays_global(self):
        self.edit(PTI, HIDE_IMAGE, "")
        self.assert_found(("image-global", PTI, "can keep the _PAGE_GLOBAL of the boot tables"))

    def test_image_is_hidden_only_with_pcid(self):
        self.edit(PTI, HIDE_IMAGE, "    if (cpu_feature_enabled(X86_FEATURE_PCID))\n" + HIDE_IMAGE)
        self.assert_found(("image-global", PTI, "can keep the _PAGE_GLOBAL of the boot tables"))

    def test_data_is_cloned(self):
        self.edit(PTI, "(unsigned long)_etext", "(unsigned long)_end")
        self.assert_found(("image-global", PTI, "takes in writable data"))

    def test_text_is_cloned_with_pcid(self):
        self.edit(PTI, "!cpu_feature_enabled(X86_FEATURE_PCID)", "true")
        self.assert_found(("image-global", PTI, "on a CPU with PCID"))

    def test_freed_image_pages_stay_mapped(self):
        self.edit(INIT, "set_memory_np(", "set_memory_ro(")
        self.assert_found(("image-global", INIT, "freed pages"))

    def test_only_the_clone_is_global(self):
        self.edit(PTI, "*kernel = __pte(pte_val(*kernel) | _PAGE_GLOBAL);\n        *user",
                  "*user = __pte(pte_val(*kernel) | _PAGE_GLOBAL);\n        else *user")
        self.assert_found(("shared-mismatch", PTI, "disagree about _PAGE_GLOBAL"))

    def test_entry_area_is_not_global(self):
        self.edit(ENTRY_AREA, "|= _PAGE_GLOBAL", "|= _PAGE_ACCESSED")
        self.assert_found(("shared-mismatch", ENTRY_AREA, "is not global"))

    def test_unmapping_keeps_global(self):
        self.edit(SET_MEMORY, "!(value & _PAGE_PRESENT)", "false")
        # Two causes: PRESENT is cleared from a global entry, and GLOBAL is set in an absent one.
        self.assert_found(*[("nonpresent-global", SET_MEMORY, "is not present")] * 2)

    def test_read_only_drops_global(self):
        self.edit(SET_MEMORY, "0, _PAGE_RW", "0, _PAGE_RW | _PAGE_GLOBAL")
        self.assert_found(("implicit-global-clear", SET_MEMORY, "loses _PAGE_GLOBAL"))

    def test_read_only_adds_global(self):
        self.edit(SET_MEMORY, "0, _PAGE_RW", "_PAGE_GLOBAL, _PAGE_RW")
        self.assert_found(("implicit-global-set", SET_MEMORY, "gains _PAGE_GLOBAL"))

    def test_helper_masks_an_absent_entry(self):
        header = "arch/x86/include/asm/pgtable.h"
        self.edit(header, "if (flags & _PAGE_PRESENT)", "if (flags)")
        self.assert_found(("mask-misuse", header, "erases _PAGE_PROTNONE"),
                          ("protection-table", header.replace(".h", "_types.h"), "PAGE_NONE"))

    def test_unfiltered_macro_is_one_finding_with_every_place(self):
        header = "arch/x86/include/asm/pgtable_types.h"
        self.edit(header, "KERNEL_FILTER(__PAGE_KERNEL_RO)", "__PAGE_KERNEL_RO")
        for name in "abc":
            self.write(f"drivers/{name}.c", INCLUDE + f"void {name}(pte_t *p)\n"
                       "{\n    set_pte(p, pfn_pte(1, PAGE_KERNEL_RO));\n}\n")
        [finding] = self.report()["findings"]
        self.assertEqual((finding["rule"], finding["file"]), ("unfiltered-global", header))
        self.assertEqual([place["function"] for place in finding["places"]], list("abc"))
