"""Plants one mistake at a time in the helpers that the rules have laws on, and adds laws."""

from harness import ALL_FLAGS, CLEAN, INCLUDE, CommandTest, pteflow

ASM = "arch/x86/include/asm/"
ACCESSORS, MODIFY, PROCESS = ASM + "accessors.h", ASM + "modify.h", "include/linux/process.h"

# Name: the edit; the rule; a part of its message; the function or macro that it is put at.
MISTAKES = {
    "writable_is_dirty_too": (
        ACCESSORS, "| _PAGE_RW)", "| _PAGE_RW | _PAGE_DIRTY)",
        "helper-law", "pte_mkwrite_novma() also changes Dirty", "pte_mkwrite_novma"),
    "clean_leaves_the_saved_bit": (
        ACCESSORS, "~DIRTY_BITS", "~_PAGE_DIRTY",
        "helper-law", "pte_mkclean() does not do what its name says", "pte_mkclean"),
    "mark_takes_a_high_bit_of_the_frame": (
        ACCESSORS, "& ~_PAGE_UFFD_WP", "& ~(_PAGE_UFFD_WP | 1UL << 40)",
        "helper-law", "pte_clear_uffd_wp() also changes the frame", "pte_clear_uffd_wp"),
    "new_protection_drops_encryption": (
        MODIFY, "_PAGE_UFFD_WP | _PAGE_ENC)", "_PAGE_UFFD_WP)",
        "helper-law", "pte_modify() also changes the encryption bit", "pte_modify"),
    "range_of_swap_entries_gathers_a_mark": (
        PROCESS, "maps_page && pte_soft_dirty(next)", "pte_soft_dirty(next)",
        "helper-law", "huge_ptep_get_and_clear() ", "huge_ptep_get_and_clear"),
    "private_row_is_writable": (
        PROCESS, "VM_READ | VM_WRITE] = PAGE_READONLY", "VM_READ | VM_WRITE] = PAGE_DATA",
        "protection-table", "writable though its area is not shared", "vm_get_page_prot"),
    "row_is_executable": (
        PROCESS, "[VM_SHARED | VM_WRITE] = PAGE_DATA", "[VM_SHARED | VM_WRITE] = PAGE_SHARED",
        "protection-table", "executable though its area is not", "vm_get_page_prot"),
    "rows_are_dirty": (
        ACCESSORS, "_PAGE_USER | _PAGE_RW", "_PAGE_USER | _PAGE_DIRTY | _PAGE_RW",
        "protection-table", "dirty from the start", "vm_get_page_prot"),
    "row_is_missing": (
        PROCESS, "[VM_SHARED] = PAGE_NONE,", "",
        "protection-table", "so it is taken for a swap entry", "vm_get_page_prot"),
    "row_is_for_the_kernel": (
        ACCESSORS, "(_PAGE_BASE | _PAGE_USER)", "(_PAGE_BASE)",
        "protection-table", "not one for user mode", "vm_get_page_prot"),
    "tracked_area_stays_writable": (
        PROCESS, "area->vm_flags & VM_UFFD_WP || ", "",
        "write-unguarded", "the protection of a shared area is writable", "vma_wants_writenotify"),
}

OWN_LAW = """\
model: x86
properties:
  - {name: secret, is: "pxx_val(entry) & 1UL << 53", called: the secret mark}
---
rule: acme-secret
severity: error
summary: s
fix: f
checks:
  - {at: law, about: pxx_mksecret, when: legal_page, gives: new.secret, changes: secret}
"""
OWN_HELPERS = """
#define pte_mksecret(entry) __pte(pte_val(entry) | 1UL << 53)
#define pmd_mksecret(entry) __pmd(pmd_val(entry) | 1UL << 53 | _PAGE_USER)
"""


class Laws(CommandTest):
    def setUp(self):
        super().setUp()
        self.flags += ALL_FLAGS

    def plant(self, file: str, old: str, new: str, rule: str, message: str, subject: str) -> None:
        self.edit(file, old, new)
        [finding] = [each for each in self.report()["findings"] if each["rule"] == rule]
        self.assertIn(message, finding["message"])
        lines = (self.tree / finding["file"]).read_text().split("\n")
        self.assertIn(subject, lines[finding["line"] - 1])

    def test_trace_names_the_row(self):
        self.edit(*MISTAKES["row_is_executable"][:3])
        [finding] = self.report()["findings"]
        self.assertEqual(finding["trace"][-1]["text"],
                         "the result is wrong, for example with VM_WRITE, VM_SHARED")

    def test_helper_on_a_broken_one_is_no_second_finding(self):
        self.edit(MODIFY, "pte_val(entry) & ~_PAGE_RW));", "pte_val(entry) & ~0x22UL));")
        self.assertEqual([finding["message"] for finding in self.report()["findings"]],
                         ["pte_wrprotect() also changes Young"])

    def test_model_gives_each_helper_a_verdict(self):
        self.edit(*MISTAKES["writable_is_dirty_too"][:3])
        self.edit(ACCESSORS, "return __pte(pte_val(entry) & ~DIRTY_BITS);",
                  "extern pte_t (*cleaner)(pte_t); return cleaner(entry);")
        done = pteflow("model", self.tree, *self.build_options())
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        for line in (r"pte_wrprotect +bound +helper-law: proved",
                     r"pte_mkwrite_novma +bound +helper-law: violated",
                     r"pte_mkclean +bound +helper-law: unknown: ",
                     r"pud_mkyoung +absent +helper-law: this build has no pud_mkyoung"):
            self.assertRegex(done.stdout, line)
        self.assertIn("helper-law is undecided for pte_mkclean", done.stderr)

    def test_own_property_and_law_at_each_level(self):
        self.write(ACCESSORS, (self.tree / ACCESSORS).read_text() + OWN_HELPERS)
        self.assertEqual([(finding["rule"], finding["message"]) for finding in
                          self.report("--rules", self.rule_folder(OWN_LAW))["findings"]],
                         [("acme-secret", "pmd_mksecret() also changes _PAGE_USER"),
                          ("helper-law", "pte_modify() also changes the secret mark")])

    def test_own_names_that_a_release_has_taken(self):
        self.write("drivers/a.c", INCLUDE + "void map(pte_t *p)\n{\n"
                   "    set_pte(p, pfn_pte(1, __pgprot(_PAGE_BASE | _PAGE_PCD)));\n"
                   "    set_pte(p, pfn_pte(1, PAGE_READONLY));\n}\n")
        folder = self.rule_folder(
            "model: x86\ndefinitions: [{name: in_kernel_space, is: new.PCD && !derived}]\n---\n"
            "{rule: kernel-user, severity: note, summary: s, fix: own,"
            " checks: [{when: in_kernel_space, message: m}]}\n")
        self.assertEqual([(finding["rule"], finding["line"], finding["severity"]) for finding in
                          self.report("--rules", folder)["findings"]],
                         [("kernel-user", 4, "note"), ("kernel-user", 5, "error")])

    def test_mistakes_in_a_law(self):
        for old, new, message in (
                ("changes: secret", "changes: sercet", "the model has no property 'sercet'"),
                ("gives: new.secret, ", "", "'at: law' needs 'about' and 'gives'"),
                ("new.secret,", "space.secret,", "secret"),
                ("about: pxx_mksecret", "about: p4d_mksecret, level: p4d", "the model's 'levels'")):
            with self.subTest(new):
                folder = self.rule_folder(OWN_LAW.replace(old, new))
                self.assert_refused(self.check("--rules", folder), message)


def add_mistake(name: str) -> None:
    def test(self: Laws) -> None:
        self.plant(*MISTAKES[name])

    setattr(Laws, f"test_{name}", test)


for each in MISTAKES:
    add_mistake(each)
