"""External modules, against the miniature kernel's source and against its headers alone."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import (CLEAN, FINDINGS, INCLUDE, INCOMPLETE, WRONG, CommandTest, Json, Process,
                     pteflow, rules_of)
from manual import blocks, page

# What the stubs need of a kernel's headers, and the miniature ones lack.
DECLARATIONS = """
struct device;
struct page;
struct window { pgprot_t prot; };
#define pgprot_nx(prot) __pgprot(pgprot_val(prot) | _PAGE_NX)
void *vmap(struct page **pages, unsigned int count, unsigned long flags, pgprot_t prot);
int remap_pfn_range(struct vm_area_struct *, unsigned long, unsigned long, unsigned long, pgprot_t);
int acme_map_bar(struct device *device, pgprot_t prot);
static inline int acme_map(pgprot_t prot) { return acme_map_bar(0, prot); }
static inline void pteflow_test_set(struct mm_struct *mm, pte_t *p, pte_t e) { set_pte(p, e); }
#define set_pte_at(mm, address, p, entry) pteflow_test_set(mm, p, entry)
"""
GLOBAL = "__pgprot(__PAGE_KERNEL)"


def function(body: str, name: str = "f") -> str:
    return f"{INCLUDE}void {name}(pte_t *ptep, struct window *window)\n{{\n    {body};\n}}\n"


def places(report: Json) -> list[tuple[str, str]]:
    return [(finding["file"], finding["rule"]) for finding in report["findings"]]


class ModuleTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.add_kbuild()
        self.kernel = self.home / "build"
        self.kernel.mkdir()
        for target in "defconfig", "syncconfig":
            subprocess.run(["make", "-s", "-C", self.tree, f"O={self.kernel}", target], check=True)
        (self.kernel / "include/generated/asm-offsets.h").touch()
        (self.kernel / "Makefile").write_text(f"include {self.tree}/Makefile\n")
        self.module = self.home / "acme"
        self.add({"a.c": WRONG})

    def add(self, files: dict[str, str], kbuild: str | None = None) -> None:
        objects = " ".join(name[:-1] + "o" for name in files if name.endswith(".c"))
        for name, text in {"Kbuild": kbuild or f"obj-m := {objects}\n", **files}.items():
            (self.module / name).parent.mkdir(parents=True, exist_ok=True)
            (self.module / name).write_text(text)

    def run_check(self, *arguments: str | Path, **options) -> Process:
        return pteflow("check", *arguments, "--cache-dir", self.cache, "--engines", self.engines,
                       **options)

    def check(self, *arguments, **options):
        return self.run_check(self.kernel, self.module, *arguments, **options)

    def kbuild(self, source: str, *options: str, **variables: str) -> Process:
        """As from Linux 6.13 on, in the module's folder."""
        flags = [flag.replace("-I", f"-I{self.tree}/") for flag in self.flags]
        return pteflow("kbuild", "--cache-dir", self.cache, "--engines", "flow", *options,
                       "-D__linux__", "-Wp,-MMD,.a.o.d", *flags, source, cwd=self.module,
                       env={**os.environ, "srctree": str(self.tree), "objtree": str(self.kernel),
                            "srcroot": ".", "KBUILD_EXTMOD": "../elsewhere/acme", **variables})


class WithSource(ModuleTest):
    def test_only_the_module_is_reported(self):
        self.write("mm/own.c", WRONG.replace("unmap", "own"))
        report = self.report()
        self.assertEqual(places(report), [("a.c", "nonpresent-global")])
        self.assertEqual([v["file"] for v in report["coverage"]["verdicts"]], ["a.c"])
        self.assertEqual([f["file"] for f in self.report("mm")["findings"]], ["a.c", "mm/own.c"])

    def test_real_function_is_used_and_not_its_stub(self):
        self.write("mm/vmalloc.c",
                   INCLUDE + "void vmap(pte_t *p, int n, int flags, pgprot_t prot)\n"
                   "{ set_pte(p, pfn_pte(1, __pgprot(pgprot_val(prot) & ~_PAGE_GLOBAL))); }\n")
        self.add({"a.c": INCLUDE + "void vmap(pte_t *, int, int, pgprot_t);\n" +
                  function(f"vmap(ptep, 1, 0, {GLOBAL})")})
        self.assertEqual([(v["file"], v["verdict"]) for v in self.report()["coverage"]["verdicts"]],
                         [("mm/vmalloc.c", "proved")])

    def test_names_that_the_kernel_has_too(self):
        self.write("mm/own.c", function("set_pte(ptep, __pte(0))", "unmap"))
        self.add({"mm/own.c": WRONG})
        self.assertEqual(places(self.report()), [(f"{self.module}/mm/own.c", "nonpresent-global")])

    def test_tree_and_configuration(self):
        done = self.run_check(self.tree, self.module, "--config", "defconfig")
        self.assert_ends(done, FINDINGS, "1 warning")

    def test_make(self):
        self.assertRegex(self.kbuild("a.c").stderr, rf"\A{self.module}/a.c:4:.*nonpresent-global")


class WithHeaders(ModuleTest):
    def setUp(self):
        super().setUp()
        for source in self.tree.rglob("*.c"):
            source.unlink()
        with (self.tree / "include/linux/mm.h").open("a") as header:
            header.write(DECLARATIONS)

    def verdicts(self, body: str, *arguments: str | Path) -> list[str]:
        self.add({"a.c": function(body)})
        return [v["verdict"] for v in self.report(*arguments)["coverage"]["verdicts"]]

    def test_ways_to_name_it(self):
        self.add({"a.c": WRONG, "b.c": WRONG.replace("unmap", "other")})
        for arguments, wanted in (([self.kernel, "."], 2), ([".", "--build", self.kernel], 2),
                                  ([self.tree, ".", "--build", self.kernel], 2),
                                  ([".", "b.c", "--build", self.kernel], 1),
                                  (["b.c", "--build", self.kernel], 1), ([self.kernel, "a.c"], 1)):
            with self.subTest(arguments):
                done = self.run_check(*arguments, cwd=self.module)
                self.assert_ends(done, FINDINGS, f"0 errors, {wanted} warning")
                self.assertIn("the kernel's source is not here", done.stderr)

    def test_stubs(self):
        self.assertEqual(self.verdicts("vmap(0, 1, 0, PAGE_KERNEL)"), ["proved"])
        self.assertEqual(self.verdicts(f"vmap(0, 1, 0, {GLOBAL})"), ["violated"])
        (finding,) = self.report()["findings"]
        self.assertEqual([finding[key] for key in ("rule", "line", "when", "area")],
                         ["unfiltered-global", 4, "PGE, PTI", "vmalloc"])

    def test_own_function_is_used_and_not_the_stub(self):
        self.add({"a.c": function(f"vmap(0, 1, 0, {GLOBAL})"),
                  "b.c": "void *vmap(void *p, int n, long f, long flags) { return p; }\n"})
        self.assertEqual(rules_of(self.report()), [])

    def test_flags_that_go_out_of_sight_are_unknown(self):
        for call, cause in (("acme_map_bar(0, PAGE_KERNEL)", "acme_map_bar.* nor a stub"),
                            ("acme_map(PAGE_KERNEL)", "acme_map_bar.* nor a stub"),
                            ("void fill(pte_t *); fill(ptep)", "fill.* nor a stub"),
                            ("remap_pfn_range(0, 0, 0, 0, PAGE_SHARED)",
                             "remap_pfn_range.* stub does not compile .*pte_mkspecial")):
            with self.subTest(call):
                self.assertEqual(self.verdicts(call), ["unknown"])
                for done in self.check(), self.kbuild("a.c"):
                    self.assertRegex(done.stderr, rf"a.c:4:\d+: note: it is not known what {cause}")

    def test_stub_of_the_manual(self):
        rules = self.rule_folder(blocks(page("modules"), "yaml")[0])
        self.assertEqual(self.verdicts("acme_map(PAGE_KERNEL)", "--rules", rules), ["proved"])
        self.assertEqual(self.verdicts(f"acme_map({GLOBAL})", "--rules", rules), ["violated"])

    def test_mask_without_a_stub_that_compiles(self):
        rules = self.rule_folder("model: x86\nstubs:\n  - {names: __supported_pte_mask, reason: r, "
                                 "code: 'long LEAF(void) { return absent; }'}\n")
        done = self.check("--rules", rules)
        self.assert_ends(done, INCOMPLETE, "__supported_pte_mask needs a stub that compiles")
        self.assertEqual(done.stdout, "")

    def test_kernel_may_write_its_own_fields(self):
        for record, verdict in ("window", "unknown"), ("own", "proved"):
            self.add({"own.h": "struct own { pgprot_t prot; };\n",
                      "a.c": f'{INCLUDE}#include "own.h"\nstruct {record} *find(void);\n'
                             "void set(void) { find()->prot = PAGE_KERNEL; }\n"
                             "void use(void) { vmap(0, 1, 0, find()->prot); }\n"})
            self.assertEqual([v["verdict"] for v in self.report()["coverage"]["verdicts"]],
                             [verdict])

    def test_renamed_flag_still_breaks_the_model(self):
        for header in self.tree.glob("arch/x86/include/asm/*.h"):
            header.write_text(header.read_text().replace("_PAGE_USER", "_PAGE_RING3"))
        done = self.check()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertRegex(done.stderr, "the model does not fit: .*_PAGE_USER")

    def test_files_are_analysed_together(self):
        self.add({"a.c": INCLUDE + "void map(pgprot_t);\n" + function(f"map({GLOBAL})"),
                  "b.c": INCLUDE + "void map(pgprot_t prot) { vmap(0, 1, 0, prot); }\n"},
                 "obj-m := a.o\nobj-$(CONFIG_B) += b.o\n")
        self.assert_ends(self.check(), CLEAN, "does not compile 1 of the 2 C files")
        self.assert_ends(self.check(env={**os.environ, "CONFIG_B": "m"}), FINDINGS, "1 error")
        self.assertIn("not known what map() does", self.kbuild("a.c").stderr)
        given = r"s -- CHECK=pteflow\ kbuild C=1 M=acme NOTE=two\ words CONFIG_B=m"
        self.assertIn("[unfiltered-global]", self.kbuild("a.c", MAKEFLAGS=given).stderr)
        self.assertEqual(self.kbuild("b.c", MAKEFLAGS=given).stderr, "")

    def test_two_modules_with_a_function_of_one_name(self):
        self.add({"a.c": WRONG, "b.c": WRONG})
        self.assertEqual([file for file, _ in places(self.report())], ["a.c", "b.c"])

    def test_subfolder_gets_the_flags_of_the_top(self):
        self.add({"sub/Kbuild": "obj-m := b.o\n", "sub/b.c": f"#ifdef ACME\n{WRONG}#endif\n"},
                 "obj-m := a.o \\\n    sub/\nexport FLAGS += -DACME\n")
        done = self.run_check(self.kernel, self.module / "sub")
        self.assertEqual(re.findall(r"(?m)^(\S+\.c):", done.stdout), ["sub/b.c"])

    def test_sources_beside_the_folder(self):
        self.add({"../common/b.c": WRONG + f"#ifdef OFF\n{WRONG.replace('unmap', 'off')}#endif\n"},
                 "obj-m := linked.o ../common/b.o\n")
        (self.module / "a.c").rename(self.home / "common/c.c")
        (self.module / "linked.c").symlink_to("../common/c.c")
        self.engines = "flow,cocci"
        self.assertEqual([(Path(f["file"]).name, f["engine"]) for f in self.report()["findings"]],
                         [("linked.c", "flow"), ("b.c", "flow"), ("b.c", "cocci")])

    def test_edits_are_seen_and_nothing_is_written(self):
        self.assertEqual(len(self.report()["findings"]), 1)
        self.add({"a.c": WRONG, "b.c": WRONG.replace("unmap", "other")})
        self.assertEqual(len(self.report()["findings"]), 2)
        self.assertEqual(sorted(os.listdir(self.module)), ["Kbuild", "a.c", "b.c"])

    def test_baseline_and_suppression_hold_in_another_place(self):
        self.add({"a.c": WRONG, "b.c": WRONG.replace("unmap", "other").replace(
            "    set_pte", "    /* pteflow-ignore nonpresent-global: meant */\n    set_pte")})
        baseline = self.home / "baseline.json"
        self.check("--format", "json", "-o", baseline)
        self.assertEqual(json.loads(baseline.read_text())["findings"][0]["file"], "a.c")
        self.module = self.module.rename(self.home / "moved")
        self.assert_ends(self.check("--baseline", baseline), CLEAN, "1 old, 0 fixed, 1 suppressed")
        self.assertEqual(self.kbuild("a.c", "--baseline", str(baseline)).stderr, "")

    def test_other_engines_and_fix(self):
        self.engines = "flow,cocci"
        self.add({"a.c": WRONG, "tools/b.c": f"#ifdef OFF\n{WRONG}#endif\n",
                  "lib/c.c": "#define FLAG _PAGE_RW\n"})
        self.assertEqual([(f["file"], f["engine"]) for f in self.report()["findings"]],
                         [("a.c", "flow"), ("tools/b.c", "cocci")])
        subprocess.run(["git", "apply"], input=self.check("--fix").stdout, text=True,
                       cwd=self.module, check=True)
        self.assertEqual(self.report()["findings"], [])

    def test_headers_that_are_links_into_a_second_package(self):
        (self.kernel / "Makefile").unlink()
        for name in "Makefile", "scripts", "arch", "include/linux":
            (self.kernel / name).symlink_to(self.tree / name)
        self.assertEqual(places(self.report()), [("a.c", "nonpresent-global")])

    def test_kernel_within_the_module(self):
        self.tree = self.tree.rename(self.module / "linux")
        (self.kernel / "Makefile").write_text(f"include {self.tree}/Makefile\n")
        self.write("include/linux/off.h", f"#ifdef OFF\n{WRONG}#endif\n")
        self.engines = "flow,cocci"
        self.assertEqual(places(self.report()), [("a.c", "nonpresent-global")])

    def test_compile_commands(self):
        flags = [flag.replace("-I", f"-I{self.tree}/") for flag in self.flags]
        self.database.write_text(json.dumps([{"directory": str(self.module), "file": "a.c",
                                              "arguments": ["gcc", *flags, "-c", "a.c"]}]))
        self.assertEqual(places(self.report("--compile-commands", self.database)),
                         [("a.c", "nonpresent-global")])

    def test_what_kbuild_cannot_list(self):
        self.add({}, "obj-m := a.o gone.o\n")
        self.assert_ends(self.check(), INCOMPLETE, "gone.o, and has no source")
        self.add({}, "obj-m := a.o\n$(error set ACME_SDK)\n")
        self.assert_refused(self.check(), "set ACME_SDK")
        done = self.kbuild("a.c")
        self.assertRegex(done.stderr, "note: other files of the module may be left out: .*ACME_SDK")
        self.assertIn("[nonpresent-global]", done.stderr)

    def test_bad_input(self):
        second, spaced = (shutil.copytree(self.module, self.home / name) for name in ("b", "c d"))
        for arguments, cause in (
                ([self.kernel], "only an external module can be checked"),
                ([self.tree, self.module], "neither the kernel's source nor include/config"),
                ([self.kernel, self.module, "--config", "defconfig"], "cannot take --config"),
                ([self.kernel, self.module, second], "check one at a time"),
                ([self.kernel, spaced], "takes no space"),
                ([self.module, "--build", self.home], "is no kernel to build it against")):
            with self.subTest(cause):
                self.assert_refused(self.run_check(*arguments), cause)
