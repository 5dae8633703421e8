"""The arm64 and RISC-V models, on miniature headers, and the choice of model and compiler."""

import json
import shutil

from harness import BAD_INPUT, CLEAN, HERE, INCLUDE, KernelTest, Process, pteflow, rules_of

FILE = "drivers/map.c"
KERNEL, USER = "pte_t *p", "struct mm_struct *mm, pte_t *p"
Case = tuple[str, str, str | None]


def kernel_store(entry: str, rule: str | None = None) -> Case:
    return KERNEL, f"set_pte(p, {entry});", rule


def user_store(entry: str, rule: str | None = None) -> Case:
    return USER, f"set_pte_at(mm, p, {entry});", rule


def new(flags: str) -> str:
    return f"pfn_pte(1, __pgprot({flags}))"


def live(valid: str, set_bits: str, clear_bits: str) -> str:
    return f"pte_val(*p) & {valid} ? change(*p, {set_bits}, {clear_bits}) : __pte(0)"


class ArchTest(KernelTest):
    arch = ""

    def setUp(self) -> None:
        super().setUp()
        shutil.rmtree(self.tree / "arch")
        shutil.rmtree(self.tree / "init")
        shutil.copytree(HERE / "arches/common", self.tree, dirs_exist_ok=True)
        shutil.copytree(HERE / "arches" / self.arch, self.tree / "arch" / self.arch)
        self.header = f"arch/{self.arch}/include/asm/pgtable.h"
        self.flags = ["-nostdinc", f"-Iarch/{self.arch}/include", "-Iinclude",
                      f"-Iarch/{self.arch}/include/generated", "-DCONFIG_STRICT_KERNEL_RWX=1"]
        self.write(FILE, INCLUDE + "pte_t protect(pte_t *p) { return *p; }\n")

    def assert_cases(self, *cases: Case, file: str = FILE) -> None:
        """Each case is one line. It breaks just its rules, or is proved."""
        self.write(file, INCLUDE + "".join(f"void case_{number}({parameters}) {{ {body} }}\n"
                                           for number, (parameters, body, _) in enumerate(cases)))
        seen = {store["line"]: (store["verdict"], [rule for rule, its in store["rules"].items()
                                                   if its["verdict"] == "violated"])
                for store in self.report()["coverage"]["verdicts"] if store["file"] == file}
        for line, (_, body, rule) in enumerate(cases, 2):
            with self.subTest(body):
                self.assertEqual(seen.get(line),
                                 ("violated", rule.split()) if rule else ("proved", []))

    def assert_edit_breaks(self, old: str, text: str, rule: str) -> None:
        self.assertEqual(rules_of(self.report()), [])
        self.edit(self.header, old, text)
        self.assertEqual(set(rules_of(self.report())), {rule})

    def assert_narrowing_found(self, flag: str) -> None:
        source = (INCLUDE + f"pgprot_t add(pgprot_t prot) {{ TYPE all = pgprot_val(prot) | {flag};"
                  " return __pgprot(all); }\n")
        for name, rules in ("unsigned long", []), ("unsigned", ["flag-truncated"]):
            self.write(FILE, source.replace("TYPE", name))
            self.assertEqual(rules_of(self.report()), rules)


class Arm64(ArchTest):
    arch = "arm64"

    def test_new_entries(self):
        self.assert_cases(
            user_store("pfn_pte(1, PAGE_READONLY)"),
            user_store("pfn_pte(1, PAGE_NONE)"),
            user_store("pfn_pte(1, PAGE_KERNEL)", "private-global"),
            user_store(new("pgprot_val(PAGE_READONLY) & ~PTE_PXN"), "write-exec"),
            kernel_store("pfn_pte(1, PAGE_KERNEL)"),
            kernel_store(new("ANY_PAGE | PTE_WRITE | NO_EXEC"), "unfiltered-global"),
            kernel_store(new("ANY_PAGE | PTE_MAYBE_NG | PTE_UXN | PTE_RDONLY")),
            kernel_store(new("ANY_PAGE | PTE_MAYBE_NG | PTE_UXN | PTE_WRITE"), "write-exec"),
            kernel_store(new("ANY_PAGE | PTE_MAYBE_NG | PTE_PXN | PTE_WRITE"), "write-exec"),
            kernel_store(new("ANY_PAGE | PTE_NG | PTE_UXN | PTE_RDONLY | PTE_WRITE"),
                         "dirty-state write-exec"),
            kernel_store(new("ANY_PAGE | PTE_NG | PTE_UXN | "
                             "(rodata_enabled ? PTE_RDONLY : PTE_WRITE)")),
            ("pmd_t *p", "*p = __pmd(PTE_VALID | PTE_TABLE_BIT);", None),
            ("pmd_t *p", "*p = __pmd(PTE_VALID | PTE_AF | PTE_WRITE | NO_EXEC);",
             "unfiltered-global"))

    def test_dirty_state(self):
        user = "pgprot_val(PAGE_READONLY)"
        self.assert_cases(
            user_store(new(f"{user} | PTE_WRITE")),
            user_store(new(f"{user} | PTE_DIRTY")),
            user_store(new(f"({user} | PTE_WRITE | PTE_DIRTY) & ~PTE_RDONLY")),
            user_store(new(f"{user} | PTE_WRITE | PTE_DIRTY"), "dirty-state"),
            user_store(new(f"{user} & ~PTE_RDONLY"), "dirty-state"),
            kernel_store(new("pgprot_val(PAGE_KERNEL) | PTE_RDONLY"), "dirty-state"),
            kernel_store(live("PTE_VALID", "PTE_RDONLY", "0"), "dirty-state"),
            kernel_store(live("PTE_VALID", "0", "PTE_WRITE"), "dirty-state"))

    def test_changes(self):
        self.assert_cases(
            kernel_store("change(*p, PTE_RDONLY, PTE_WRITE)"),
            kernel_store(live("PTE_VALID", "0", "PTE_NG"), "implicit-global-set"),
            kernel_store(live("PTE_VALID", "PTE_NG", "0"), "implicit-global-clear"),
            kernel_store("change(*p, 0, PTE_VALID)", "nonpresent-global"),
            kernel_store("change(*p, PTE_PRESENT_INVALID, PTE_VALID)"),
            user_store("change(*p, PTE_PRESENT_INVALID, PTE_VALID)"),
            user_store("change(*p, 0, PTE_VALID | PTE_NG)", "nonpresent-global"),
            user_store("swp_entry_to_pte((swp_entry_t){p->pte >> 12 & 0x1fffffffffff})"),
            (USER, "cmpxchg_relaxed(&p->pte, p->pte, p->pte & ~PTE_AF);", None),
            (USER, "if (p->pte & PTE_VALID) cmpxchg_relaxed(&p->pte, p->pte, p->pte & ~PTE_NG);",
             "private-global"))

    def test_efi_has_an_address_space_of_its_own(self):
        self.assert_cases(kernel_store("pfn_pte(1, PAGE_KERNEL)", "private-global"),
                          kernel_store(new("ANY_PAGE | PTE_NG | PTE_WRITE")),
                          file="arch/arm64/kernel/efi.c")

    def test_map_follows_kpti(self):
        self.write("arch/arm64/mm/mmu.c", INCLUDE + "".join(
            f"void {name}(pte_t *p) {{ set_pte(p, {entry}); }}\n" for name, entry in (
                ("vmap_pte_range", "pfn_pte(1, PAGE_KERNEL)"),
                ("map_entry_trampoline", new("ANY_PAGE | PTE_RDONLY | PTE_UXN")))))
        done = pteflow("map", self.tree, *self.build_options(), "--format", "json")
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        areas = json.loads(done.stdout)["areas"]
        self.assertEqual(areas["vmalloc"], {"no-kpti": "always", "kpti": "never"})
        self.assertEqual(areas["entry-trampoline"]["kpti"], "always")

    def test_dirty_state_is_lost(self):
        self.assert_edit_breaks(" | dirty)", ")", "preserve-mask")

    def test_right_is_kept(self):
        self.assert_edit_breaks("PTE_GP | NO_EXEC", "PTE_GP | PTE_PXN", "preserve-mask")

    def test_swap_type_reaches_the_present_mark(self):
        self.assert_edit_breaks("SHIFT 6", "SHIFT 7", "swap-overlap")

    def test_narrow_variable(self):
        self.assert_narrowing_found("PTE_PXN")


class Riscv(ArchTest):
    arch = "riscv"

    def test_stores(self):
        self.assert_cases(
            user_store("pfn_pte(1, PAGE_READ)"),
            user_store("pfn_pte(1, PAGE_NONE)"),
            user_store("pfn_pte(1, PAGE_KERNEL)", "private-global"),
            user_store(new("_PAGE_PRESENT | _PAGE_GLOBAL"), "private-global"),
            user_store("change(*p, _PAGE_PROT_NONE, _PAGE_PRESENT)"),
            user_store("change(*p, _PAGE_GLOBAL, _PAGE_PRESENT)", "nonpresent-global"),
            kernel_store("pfn_pte(1, PAGE_KERNEL)"),
            kernel_store(new("ANY_PAGE | _PAGE_EXEC")),
            kernel_store(new("ANY_PAGE | _PAGE_EXEC | _PAGE_WRITE"), "write-exec"),
            kernel_store("change(*p, 0, _PAGE_PRESENT)", "nonpresent-global"),
            kernel_store("change(*p, 0, _PAGE_PRESENT | _PAGE_GLOBAL)"),
            kernel_store("change(*p, 0, _PAGE_WRITE | _PAGE_GLOBAL)", "implicit-global-clear"),
            (KERNEL, "atomic_long_and(~_PAGE_WRITE, p);", None),
            (KERNEL, "atomic_long_and(~_PAGE_PRESENT, p);", "nonpresent-global"))

    def test_guest_entry_that_is_passed_by_address(self):
        source = (INCLUDE + "static void put(pte_t *p, const pte_t *entry) { *p = *entry; }\n"
                  "void map(pte_t *p) { pte_t entry = pfn_pte(1, PROT); put(p, &entry); }\n")
        for prot, rules in ("PAGE_READ", []), ("PAGE_KERNEL", ["private-global"]):
            self.write("arch/riscv/kvm/mmu.c", source.replace("PROT", prot))
            self.assertEqual(rules_of(self.report()), rules)

    def test_prot_none_is_kept(self):
        self.assert_edit_breaks("_PAGE_USER | _PAGE_GLOBAL", "_PAGE_USER", "preserve-mask")

    def test_swap_type_reaches_prot_none(self):
        self.assert_edit_breaks("SHIFT 7", "SHIFT 5", "swap-overlap")

    def test_narrow_variable(self):
        self.assert_narrowing_found("_PAGE_NAPOT")

    def test_host_programs_of_a_database_are_left_out(self):
        self.flags.append("-D__KERNEL__")
        options = self.build_options()
        tools = [{"directory": str(self.tree), "command": f"gcc -c {self.write(name, INCLUDE)}"}
                 for name in ("scripts/one.c", "scripts/two.c")]
        self.database.write_text(json.dumps(tools + json.loads(self.database.read_text())))
        done = pteflow("check", self.tree, *options, "--engines", "flow")
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        self.assertIn("of 1 file", done.stderr)

    def test_code_model_reaches_the_parser(self):
        self.flags.append("-mcmodel=medany")
        self.write(FILE, INCLUDE + "#ifdef __riscv_cmodel_medany\n"
                   "void unmap(pte_t *p) { p->pte &= ~_PAGE_PRESENT; }\n#endif\n")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])


class Choice(ArchTest):
    """A stand-in for make shows how kbuild would be run."""

    arch = "arm64"
    CLANG = ("clang-19", "ld.lld-19", "llvm-objcopy-19")

    def configure(self, config: str, *options: str, programs: tuple[str, ...] = CLANG,
                  variable: str = "UNUSED") -> Process:
        self.write("Makefile", "")
        self.write("arch/x86/Kconfig", "")
        self.write("arch/mips/Kconfig", "")
        folder = self.home / "bin"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name in ("make", *programs):
            (folder / name).write_text('#!/bin/sh\necho "ran with $*" >&2\nexit 1\n')
            (folder / name).chmod(0o755)
        (self.home / "config").write_bytes(config.encode())
        done = pteflow("check", self.tree, "--config", self.home / "config", "--no-cache", *options,
                       env={"PATH": str(folder), "HOME": str(self.home), variable: "mine-"})
        self.assertEqual(done.returncode, BAD_INPUT)
        return done

    def test_configuration_chooses_the_model(self):
        for config in "# Linux/arm64 6.12.0 Kernel\nCONFIG_MMU=y\n", "CONFIG_ARM64=y\r\n":
            self.assertRegex(self.configure(config).stderr, r"ARCH=arm64 -j\d+ LLVM=-19 -s")
        for config in "# Linux/i386 6.12.0 Kernel\nCONFIG_X86=y\n", "CONFIG_MMU=y\n":
            self.assertRegex(self.configure(config).stderr, r"ARCH=x86 -j\d+ -s")

    def test_configuration_of_another_architecture(self):
        self.assertIn("is for x86, not arm64",
                      self.configure("CONFIG_X86=y\n", "--arch", "arm64").stderr)
        self.assertRegex(self.configure("CONFIG_MIPS=y\n").stderr, "is for mips: there is no model")
        self.assertIn("is for arm64, not riscv", self.check("--arch", "riscv").stderr)

    def test_missing_compiler_names_the_packages(self):
        self.assertRegex(self.configure("CONFIG_ARM64=y\n", programs=("clang-19",)).stderr,
                         "ld.lld-19 is not installed.*apt-get install clang-19 lld-19 llvm-19")

    def test_users_compiler_is_kept(self):
        for variable in "CROSS_COMPILE", "LLVM":
            done = self.configure("CONFIG_ARM64=y\n", programs=(), variable=variable)
            self.assertRegex(done.stderr, r"ARCH=arm64 -j\d+ -s")

    def test_compiler_of_the_configuration_is_used_if_it_is_there(self):
        config = 'CONFIG_ARM64=y\nCONFIG_CC_VERSION_TEXT="aarch64-acme-gcc (Acme) 12"\n'
        self.assertIn(" CROSS_COMPILE=aarch64-acme- ",
                      self.configure(config, programs=("aarch64-acme-gcc",)).stderr)
        self.assertIn(" LLVM=-19 ", self.configure(config).stderr)

    def test_clang_nearest_to_that_of_the_configuration(self):
        config = ("CONFIG_X86=y\nCONFIG_CC_IS_CLANG=y\nCONFIG_CLANG_VERSION=220100\n"
                  "CONFIG_LD_IS_LLD=y\n")
        for programs, chosen in [(("clang", "clang-14", *self.CLANG), " LLVM=-19"),
                                 (("clang", "clang-22", "ld.lld", *self.CLANG), " LLVM=1"),
                                 (("clang-22", "clang-23"), " CC=clang-22"), ((), "")]:
            self.assertRegex(self.configure(config, programs=programs).stderr,
                             rf"ARCH=x86 -j\d+{chosen} -s")

    def test_document_for_several_models(self):
        self.write("rules/both.yaml", "model: arm64, riscv\nfacts: [{name: ACME, test: '1'}]\n---\n"
                   "{rule: acme, severity: note, summary: s, fix: f,"
                   " checks: [{when: ACME, message: m}]}\n")
        options = ("explain", "acme", "--rules", self.tree / "rules", "--arch")
        self.assertEqual([pteflow(*options, arch).returncode for arch in ("arm64", "riscv", "x86")],
                         [CLEAN, CLEAN, BAD_INPUT])
        self.edit("rules/both.yaml", "riscv", "risc5")
        self.assertIn("'risc5'", pteflow(*options, "arm64").stderr)
