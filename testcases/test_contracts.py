"""Plants one mistake at a time in the helpers that the rules have contracts on."""

import yaml

from harness import ALL_FLAGS, HERE, KernelTest

ASM = "arch/x86/include/asm/"
INVERT, MODIFY, LARGE, SWAP = (f"{ASM}{name}.h" for name in ("invert", "modify", "huge", "swap"))
HUGE, ACCESSORS = "arch/x86/mm/huge.c", ASM + "accessors.h"
PROCESS, SWAPOPS = "include/linux/process.h", "include/linux/swapops.h"

# Name: the edit; the contract's message; the function or macro that it is put at; the wrong bits.
MISTAKES = {
    "frame_is_not_inverted_back": (
        INVERT, "(entry.pte ^ protnone_mask(entry.pte))", "entry.pte",
        "pte_pfn() does not give back the frame that pfn_pte() was given", "pte_pfn", "bits 0x"),
    "only_protnone_is_inverted": (
        INVERT, "flags != 0", "flags & _PAGE_PROTNONE",
        "the frame is not inverted in exactly those entries that are neither present nor zero",
        "__pte_needs_invert", "_PAGE_PRESENT"),
    **{f"new_{level}_is_not_inverted": (
        ASM + "pgtable.h", f"__{level}((FRAME(pfn, prot)", f"__{level}((pfn << PAGE_SHIFT",
        f"pfn_{level}() does not invert the frame of an entry that is not present",
        f"pfn_{level}", "bits 0x") for level in ("pte", "pmd")},
    **{f"modified_{level}_is_not_inverted": (
        MODIFY, " ^ protnone_mask(after)", "",
        f"{level}_modify() does not invert the frame when it makes an entry PROT_NONE",
        f"{level}_modify", "bits 0x") for level in ("pte", "pmd")},
    **{f"{level}_{helper}_does_not_save_dirty": (
        MODIFY, f"save_dirty({level}_val(entry) {change}", f"({level}_val(entry) {change}",
        f"{level}_{helper}() {effect} dirty, like a shadow stack", f"{level}_{helper}",
        "_PAGE_DIRTY")
       for level in ("pte", "pmd")
       for helper, change, effect in (("wrprotect", "&", "leaves a dirty entry read-only and"),
                                      ("mkdirty", "|", "makes a read-only entry"))},
    "pat_moves_too_little": (
        LARGE, "pat << PAT_DISTANCE", "pat << 4",
        "pgprot_4k_2_large() does not move the PAT bit from bit 7 to bit 12",
        "pgprot_4k_2_large", "_PAGE_PAT_LARGE"),
    "large_pat_stays_in_the_frame": (
        LARGE, "~(_PAGE_PSE | _PAGE_PAT_LARGE)", "~_PAGE_PSE",
        "pgprot_large_2_4k() does not move the PAT bit from bit 12 to bit 7",
        "pgprot_large_2_4k", "_PAGE_PAT_LARGE"),
    "huge_pmd_is_not_converted": (
        HUGE, "pmd_bits = supported_flags(pgprot_4k_2_large(small))",
        "pmd_bits = supported_flags(small)",
        "pmd_set_huge() does not put the PAT bit of its 4K protection into bit 12",
        "pmd_set_huge", "_PAGE_PAT_LARGE"),
    "huge_pud_is_not_converted": (
        HUGE, "pud_bits = supported_flags(pgprot_4k_2_large(small))",
        "pud_bits = supported_flags(small)",
        "pud_set_huge() does not put the PAT bit of its 4K protection into bit 12",
        "pud_set_huge", "_PAGE_PAT_LARGE"),
    "pte_loses_its_cache_type": (
        MODIFY, "HISTORY_BITS | CACHE_BITS | _PAGE_PAT", "HISTORY_BITS | _PAGE_PWT | _PAGE_PAT",
        "pte_modify() does not keep a bit that a change of protection must keep",
        "pte_modify", "_PAGE_PCD"),
    "pte_keeps_protnone": (
        MODIFY, "PTE_KEPT (", "PTE_KEPT (_PAGE_GLOBAL | ",
        "pte_modify() does not take a right from the new protection", "pte_modify", "_PAGE_GLOBAL"),
    "pmd_loses_pse": (
        MODIFY, "CACHE_BITS | _PAGE_PSE", "CACHE_BITS",
        "pmd_modify() does not keep a bit that a change of protection must keep",
        "pmd_modify", "_PAGE_PSE"),
    "pmd_keeps_its_key": (
        MODIFY, "PMD_KEPT (", "PMD_KEPT (_PAGE_PKEY_MASK | ",
        "pmd_modify() does not take a right from the new protection",
        "pmd_modify", "_PAGE_PKEY_MASK"),
    "protection_loses_its_cache_type": (
        MODIFY, "PROT_KEPT (CACHE_BITS | ", "PROT_KEPT (_PAGE_PWT | ",
        "pgprot_modify() does not keep the cache type and replace the rights",
        "pgprot_modify", "_PAGE_PCD"),
    "protection_gains_encryption": (
        MODIFY, "(pgprot_val(prot) & ~_PAGE_ENC)", "pgprot_val(prot)",
        "pgprot_modify() does not keep the encryption bit", "pgprot_modify", "bit 52"),
    "frame_is_too_narrow_for_a_host": (
        ASM + "pgtable_types.h", "0x000ffffffffff000UL",
        "0x00000ffffffff000UL\n#undef BITS_PER_LONG\n#define BITS_PER_LONG 32",
        "the inversion of a frame leaves out address bits that a CPU may have",
        "__PHYSICAL_MASK_SHIFT", "bits 0xff00000000000"),
    "huge_swap_entry_is_a_leaf": (
        SWAPOPS, "pte_val(swp_entry_to_pte(place))", "pte_val(swp_entry_to_pte(place)) | _PAGE_PSE",
        "a huge swap entry can look present, or does not give back its type and offset",
        "swp_entry_to_pmd", ""),
    "sameness_ignores_a_flag": (
        ACCESSORS, "(pte_val(one) == pte_val(other))", "(pte_val(one) >> 1 == pte_val(other) >> 1)",
        "pxx_same() does not compare the whole entry", "pte_same", ""),
    "leaf_passes_for_a_table": (
        ACCESSORS, "(_PAGE_PRESENT | _PAGE_PSE)) !=", "_PAGE_PRESENT) !=",
        "pxx_bad() takes an entry that maps a page for a table", "pmd_bad", ""),
    "table_passes_for_a_huge_page": (
        ACCESSORS, "pmd_trans_huge(entry) pmd_leaf", "pmd_trans_huge(entry) pmd_present",
        "pxx_trans_huge() takes a table for a huge page", "pmd_trans_huge", ""),
    "huge_entry_is_not_known": (
        ACCESSORS, "pte_huge(entry) (pte_val(entry) & _PAGE_PSE)", "pte_huge(entry) 0",
        "pte_huge() does not know what arch_make_huge_pte() gives", "pte_huge", ""),
    "huge_test_misses_saved_dirty": (
        PROCESS, "huge_pte_dirty(entry) pte_dirty(entry)",
        "huge_pte_dirty(entry) (pte_val(entry) & _PAGE_DIRTY)",
        "huge_pte_write() or huge_pte_dirty() disagrees with the test for a small page",
        "huge_pte_write", ""),
    "migration_entry_is_always_writable": (
        SWAPOPS, "swp_entry(SWP_MIGRATION_READ,", "swp_entry(SWP_MIGRATION_WRITE,",
        "a migration entry does not give back its kind and frame",
        "make_readable_migration_entry", ""),
    "swap_type_reaches_protnone": (
        SWAP, "(_PAGE_BIT_PROTNONE + 1)", "_PAGE_BIT_PROTNONE",
        "a swap entry can look present", "__swp_entry", ""),
    "swap_offset_reaches_the_type": (
        SWAP, "SWP_TYPE_SHIFT + 5", "SWP_TYPE_SHIFT + 4",
        "a swap entry does not give back its type and offset", "__swp_entry", ""),
    "exclusive_mark_is_the_soft_dirty_one": (
        SWAP, "_PAGE_SWP_EXCLUSIVE _PAGE_PWT", "_PAGE_SWP_EXCLUSIVE _PAGE_RW",
        "the exclusive mark of a swap entry shares a bit with something else",
        "_PAGE_SWP_EXCLUSIVE", "_PAGE_RW"),
    "soft_dirty_mark_is_in_the_type": (
        SWAP, "_PAGE_SWP_SOFT_DIRTY _PAGE_RW", "_PAGE_SWP_SOFT_DIRTY _PAGE_SOFT_DIRTY",
        "the soft-dirty mark of a swap entry shares a bit with something else",
        "_PAGE_SWP_SOFT_DIRTY", "_PAGE_SOFT_DIRTY"),
    "userfaultfd_mark_is_protnone": (
        SWAP, "_PAGE_SWP_UFFD_WP _PAGE_USER", "_PAGE_SWP_UFFD_WP _PAGE_PROTNONE",
        "the userfaultfd mark of a swap entry shares a bit with something else",
        "_PAGE_SWP_UFFD_WP", "_PAGE_GLOBAL"),
}


def built_in_contracts() -> dict[str, str]:
    """The message of each x86 contract, and its rule."""
    documents = (document for path in (HERE.parent / "rules").glob("*/*.yaml")
                 for document in yaml.safe_load_all(path.read_text()))
    return {check["message"]: rule["rule"] for rule in documents
            for check in rule.get("checks", []) if check.get("at") == "contract"
            and "x86" in check.get("arch", rule.get("arch", "x86"))}


class Contracts(KernelTest):
    def setUp(self):
        super().setUp()
        self.flags += ALL_FLAGS

    def plant(self, file: str, old: str, new: str, message: str, subject: str, bits: str) -> None:
        self.edit(file, old, new)
        findings = {finding["message"]: finding for finding in self.report()["findings"]}
        spelled = message.replace("pxx", subject[:3])
        self.assertIn(spelled, list(findings))
        finding = findings[spelled]
        self.assertEqual((finding["rule"], finding["file"]), (built_in_contracts()[message], file))
        self.assertIn(subject, (self.tree / file).read_text().split("\n")[finding["line"] - 1])
        self.assertRegex(finding["trace"][-1]["text"], f"the result is wrong in .*{bits}")

    def test_every_contract_has_a_mistake(self):
        self.assertEqual({mistake[3] for mistake in MISTAKES.values()}, set(built_in_contracts()))

    def test_mask_is_named_as_the_cause(self):
        self.edit(*MISTAKES["pte_loses_its_cache_type"][:3])
        [finding] = self.report()["findings"]
        self.assertIn("PTE_KEPT is defined here", [step["text"] for step in finding["trace"]])

    def test_harmless_rewrites(self):
        self.edit(MODIFY, "PTE_KEPT (", "PTE_KEPT (_PAGE_DEVMAP | ")
        self.edit(LARGE, "pat << PAT_DISTANCE", "(pat ? _PAGE_PAT_LARGE : 0)")
        self.edit(SWAP, "_PAGE_SWP_EXCLUSIVE _PAGE_PWT", "_PAGE_SWP_EXCLUSIVE _PAGE_PCD")
        self.edit(SWAP, "SWP_TYPE_SHIFT + 5", "SWP_TYPE_SHIFT + 7")
        report = self.report()
        self.assertEqual((report["findings"], report["coverage"]["limits"]), ([], []))


def add_mistake(name: str) -> None:
    def test(self: Contracts) -> None:
        self.plant(*MISTAKES[name])

    setattr(Contracts, f"test_{name}", test)


for each in MISTAKES:
    add_mistake(each)
