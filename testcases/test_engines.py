"""How the cocci and sparse engines join the flow engine, and how they fail."""

import json
import os
import re
import shutil
import time
from pathlib import Path

from harness import (CLEAN, FINDINGS, HERE, INCLUDE, INCOMPLETE, WRONG, WRONG_STORE, Json,
                     KernelTest, Process, is_running, pteflow, rules_of)

FILE = "arch/x86/mm/unmap.c"
UNBUILT = "arch/x86/mm/unbuilt.h"
RIGHT_STORE = WRONG_STORE.replace("_PAGE_PRESENT", "(_PAGE_PRESENT | _PAGE_GLOBAL)")
TYPES = "arch/x86/include/asm/pgtable_types.h"


def function(body: str) -> str:
    return INCLUDE + "void unmap(pte_t *ptep)\n{\n" + body + "}\n"


def brief(report: Json) -> list[tuple[str, str, str, int]]:
    return [(f["engine"], f["rule"], f["file"], f["line"]) for f in report["findings"]]


class EnginesTest(KernelTest):
    engines = "flow,cocci,sparse"

    def with_programs(self, **scripts: str | None) -> dict[str, str]:
        """An environment in which each program is this shell script, or absent."""
        folder = self.home / "programs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for program in Path("/usr/bin").iterdir():
            if program.name not in scripts:
                (folder / program.name).symlink_to(program)
        for name, script in scripts.items():
            if script:
                (folder / name).write_text(f"#!/bin/sh\n{script}\n")
                (folder / name).chmod(0o755)
        return {**os.environ, "PATH": str(folder)}


class Merging(EnginesTest):
    def test_all_engines_are_the_default(self):
        done = pteflow("check", self.tree, *self.build_options(), "--format", "json")
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        self.assertEqual(json.loads(done.stdout)["engines"], ["flow", "cocci", "sparse"])

    def test_compiled_mistake_is_reported_once(self):
        self.write(FILE, WRONG)
        self.assertEqual(brief(self.report()), [("flow", "nonpresent-global", FILE, 4)])

    def test_either_engine_gives_the_same_fingerprint(self):
        self.write(FILE, WRONG + "void map(pte_t *ptep)\n{\n"
                   "    set_pte(ptep, pfn_pte(1, __pgprot(__PAGE_KERNEL)));\n}\n")
        flow, cocci = ([f["fingerprint"] for f in self.report("--engines", engine)["findings"]]
                       for engine in ("flow", "cocci"))
        self.assertEqual(len(cocci), 2)
        self.assertEqual(cocci, flow)

    def test_no_alarm_on_a_proved_store(self):
        self.write(FILE, function("    pteval_t bits = pte_val(*ptep) & ~0x100UL;\n"
                                  "    set_pte(ptep, __pte(bits &\n        ~_PAGE_PRESENT));\n"))
        self.assertEqual(len(self.report("--engines", "cocci")["findings"]), 1)
        self.assertEqual(brief(self.report()), [])

    def test_no_alarm_on_a_macro_whose_use_is_proved(self):
        self.write("arch/x86/include/asm/raw.h", "#define RAW __pgprot(__PAGE_KERNEL)\n")
        self.assertEqual(len(self.report()["findings"]), 1)
        self.write(FILE, "#include <asm/raw.h>\n" + function(
            "    pgprot_t prot = RAW;\n    pgprot_val(prot) &= __default_kernel_pte_mask;\n"
            "    set_pte(ptep, pfn_pte(1, prot));\n"))
        self.assertEqual(brief(self.report()), [])

    def test_no_alarm_on_a_variable_whose_use_is_proved(self):
        self.write(FILE, INCLUDE + "static const pgprot_t raw = __pgprot(__PAGE_KERNEL);\n"
                   + function("    pgprotval_t bits = raw.pgprot & __default_kernel_pte_mask;\n"
                              "    set_pte(ptep, pfn_pte(1, __pgprot(bits)));\n"))
        self.assertEqual(brief(self.report()), [])

    def test_no_alarm_on_dead_code(self):
        self.write(FILE, function("    if (IS_ENABLED(CONFIG_OFF))\n" + WRONG_STORE + RIGHT_STORE))
        self.assertEqual(brief(self.report()), [])

    def test_arm_that_is_off(self):
        for head, when in (("#ifdef CONFIG_X86_32\n", "CONFIG_X86_32"),
                           ("#ifdef CONFIG_X86_64\n#else\n", "!CONFIG_X86_64"),
                           ("#ifndef CONFIG_X86_64\n#if A\n#endif\n", "!CONFIG_X86_64"),
                           ("#if A || B\n#elif C /* why */\n", "!(A || B), C")):
            with self.subTest(head):
                self.write(FILE, function(RIGHT_STORE + head + WRONG_STORE + "#endif\n"))
                [finding] = self.report()["findings"]
                self.assertEqual([finding[key] for key in ("engine", "function", "line", "when")],
                                 ["cocci", "unmap", 5 + head.count("\n"), when])

    def test_unbuilt_file_keeps_its_fingerprint_when_lines_move(self):
        self.write(UNBUILT, WRONG)
        [before] = self.report()["findings"]
        self.write(UNBUILT, "/* A {\n * comment. */\n" + WRONG)
        [after] = self.report()["findings"]
        self.assertEqual((after["fingerprint"], after["line"]), (before["fingerprint"], 6))

    def test_rule_without_flow_checks_stands_in_compiled_code(self):
        self.write("mm/generic.c", function(RIGHT_STORE))
        self.assertEqual(brief(self.report()), [("cocci", "arch-leak", "mm/generic.c", 4)])

    def test_file_as_an_editor_saved_it(self):
        name = "arch/x86/my dir/it's $(odd).h"
        self.write(name, "\ufeff" + WRONG.replace("\n", "\r\n").rstrip())
        self.assertEqual(brief(self.report()), [("cocci", "nonpresent-global", name, 4)])

    def test_comments_strings_and_skipped_folders_are_not_code(self):
        self.write("mm/talk.h", '/* _PAGE_NX */\nchar *name = "_PAGE_NX"; // _PAGE_GLOBAL\n')
        self.write("tools/unmap.h", WRONG)
        self.assertEqual(brief(self.report()), [])

    def test_scoped_guard_is_parsed(self):
        self.write(UNBUILT, function("    scoped_guard(spinlock, &lock) {\n" + WRONG_STORE
                                     + "    }\n"))
        self.assertEqual(brief(self.report()), [("cocci", "nonpresent-global", UNBUILT, 5)])

    def test_unparsed_function_is_named_each_time(self):
        self.write(UNBUILT, function("    int a b c = = 1;\n" + WRONG_STORE)
                   + WRONG.replace("unmap", "next"))
        for _ in range(2):
            done = self.check()
            self.assertRegex(done.stderr, f"{UNBUILT}:4:1: note: spatch cannot parse .* unmap\n")
            self.assertIn(f"{UNBUILT}:10:", done.stdout)


class Caching(EnginesTest):
    engines = "cocci"

    def test_dull_file_is_read_again_when_it_changes(self):
        path = self.write(UNBUILT, WRONG.replace("_PAGE_PRESENT", "_PAGE_PRESUME"))
        time.sleep(3.1)  # Until then the file is too fresh to be remembered.
        self.assertEqual(brief(self.report()), [])
        status = path.stat()
        self.write(UNBUILT, WRONG)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.assertEqual(len(self.report()["findings"]), 1)

    def test_spatch_does_not_run_twice_on_the_same_code(self):
        log = self.home / "log"
        env = self.with_programs(spatch=f'echo >>{log}; exec /usr/bin/spatch "$@"')
        time.sleep(3.1)
        self.write(UNBUILT, WRONG)
        first, runs = self.check(env=env), log.read_text()
        self.write(UNBUILT, WRONG + "int unrelated;\n")
        self.assertEqual((self.check(env=env).stdout, log.read_text()), (first.stdout, runs))
        self.assertEqual(first.returncode, FINDINGS)

    def test_damaged_cache(self):
        self.write(UNBUILT, WRONG)
        wanted = brief(self.report())
        for stored in (self.cache / "results").iterdir():
            stored.write_bytes(stored.read_bytes()[1:])
        self.assertEqual(brief(self.report()), wanted)


class SparseTest(EnginesTest):
    """Gives the miniature kernel the header of typedefs that the overlay stands in for."""

    def setUp(self):
        super().setUp()
        text = (self.tree / TYPES).read_text()
        typedefs = "".join(re.findall(r"typedef unsigned long \w+;\n", text))
        early = re.findall(r"#define _PAGE_(?:NX|BIT_\w+) .*\n", text)
        for line in early:
            text = text.replace(line, "")
        self.write("arch/x86/include/asm/pgtable_64_types.h", typedefs)
        self.write(TYPES, text.replace(typedefs, "".join(early) + (
            "enum page_cache_mode { _PAGE_CACHE_MODE_WB, _PAGE_CACHE_MODE_WC };\n"
            "#include <asm/pgtable_64_types.h>\n")))
        self.write("include/linux/log.h", "struct record { u32 flags; };\nvoid note(int flags);\n")

    def source(self, body: str) -> None:
        self.write(FILE, INCLUDE + "#include <linux/log.h>\n"
                   "extern enum page_cache_mode pcm;\n"
                   f"void f(pte_t pte, pgprot_t *prot, struct record *r)\n{{\n    {body}\n}}\n")


class Sparse(SparseTest):
    engines = "sparse"
    FOUND = [("sparse", "flag-truncated", FILE, 6)]

    def test_what_sparse_alone_passes(self):
        for body in ("r->flags = pte_val(pte);", "r->flags = pte_val(pte) & _PAGE_NX;",
                     "note(pgprot_val(*prot));", "u32 f = pte_val(pte) & _PAGE_NX;",
                     "pgprot_val(*prot) |= _PAGE_CACHE_MODE_WC;",
                     "*prot = __pgprot(pcm);", "pgprot_val(*prot) &= ~_PAGE_BIT_GLOBAL;"):
            with self.subTest(body):
                self.source(body)
                rule = "pat-format" if "CACHE_MODE" in body or "pcm" in body else "flag-truncated"
                self.assertEqual(brief(self.report()), [("sparse", rule, FILE, 6)])
                alone = pteflow(*self.flags, FILE, program=Path("sparse"), cwd=self.tree)
                self.assertNotIn(f"{FILE}:6:", alone.stderr)

    def test_right_code(self):
        self.source("r->flags = (u32)pte_val(pte); r->flags = pte_val(pte) >> 32; "
                    "note(pte_val(pte) & _PAGE_RW); set_bit(0, (void *)pte_val(pte)); "
                    "extern void wide(u64); wide(pte_val(pte)); "
                    "pgprot_val(*prot) |= 1UL << _PAGE_BIT_GLOBAL;")
        done = self.check()
        self.assertEqual((done.returncode, done.stdout), (CLEAN, ""))
        self.assertNotIn("overlay", done.stderr)

    def test_change_in_a_header_is_seen(self):
        self.source("r->flags = pte_val(pte);")
        self.assertEqual(brief(self.report()), self.FOUND)
        self.edit("include/linux/log.h", "u32", "u64")
        self.assertEqual(brief(self.report()), [])
        self.write("arch/x86/include/linux/log.h", "struct record { u16 flags; };\n")
        self.assertEqual(brief(self.report()), self.FOUND)

    def test_series_is_seen_with_its_new_files(self):
        self.source("r->flags = 0;")
        patch = self.home / "change.diff"
        patch.write_text(
            "--- /dev/null\n+++ b/include/linux/new.h\n@@ -0,0 +1 @@\n+void fresh(u16 flags);\n"
            f"--- a/{FILE}\n+++ b/{FILE}\n@@ -5,3 +5,4 @@\n {{\n-    r->flags = 0;\n"
            "+#include <linux/new.h>\n+    fresh(pte_val(pte));\n }\n")
        done = pteflow("series", self.tree, patch, *self.build_options(), "--engines", "sparse",
                       "--format", "json")
        self.assertEqual(brief(json.loads(done.stdout)), [("sparse", "flag-truncated", FILE, 7)])

    def test_one_finding_from_all_engines(self):
        self.source("u32 f = pte_val(pte) & _PAGE_NX; note((int)f);")
        self.assertEqual(rules_of(self.report("--engines", EnginesTest.engines)),
                         ["flag-truncated"])

    def test_syntax_error_is_not_silence(self):
        self.source("note(pte_val(pte)); int = ;")
        done = self.check()
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertRegex(done.stderr, f"on {FILE}, sparse stopped at unmap.c:6:")

    def test_overlay_that_does_not_fit_is_named(self):
        shutil.copy(HERE / "kernel" / TYPES, self.tree / TYPES)
        self.source("note(pte_val(pte));")
        self.assertIn("the overlay for sparse does not fit", self.check().stderr)


class Failing(SparseTest):
    VERSION = '[ "$1" = --version ] && echo 1.0 && exit\n'

    def setUp(self):
        super().setUp()
        self.source("note(pte_val(pte));")
        self.write("drivers/unmap.c", WRONG)

    def assert_failed(self, done: Process, engine: str, cause: str) -> None:
        self.assertEqual(done.returncode, INCOMPLETE)
        self.assertRegex(done.stderr, f"error: the {engine} engine failed: .*{cause}")
        self.assertIn("[nonpresent-global]", done.stdout)

    def test_absent_stub_or_killed(self):
        self.check()
        for engine, program in (("cocci", "spatch"), ("sparse", "sparse")):
            for script, cause in ((None, "is not in PATH"),
                                  ("echo no >&2; exit 255", "exited with status 255: no"),
                                  ("exit 0", "tells no version"),
                                  (self.VERSION + "exit 0", "did not"),
                                  (self.VERSION + "kill -KILL $$", "killed by signal 9")):
                with self.subTest(program=program, script=script):
                    env = self.with_programs(**{program: script})
                    self.assert_failed(self.check(env=env), engine, cause)
                    self.assertEqual(self.check("--engines", "flow", env=env).returncode, FINDINGS)

    def test_hang_leaves_no_process(self):
        pids = self.home / "pids"
        script = self.VERSION + f"sleep 100 & echo $$ $! >>{pids}; wait"
        env = self.with_programs(spatch=script, sparse=script) | {"PTEFLOW_ENGINE_TIMEOUT": "1"}
        done = self.check(env=env)
        for engine in ("cocci", "sparse"):
            self.assert_failed(done, engine, "was stopped after 1 s")
        for pid in pids.read_text().split():
            self.assertFalse(is_running(pid))

    def test_broken_semantic_patch(self):
        program = self.copy_program()
        patch = program.parent / "pteflow-cocci/present_without_global.cocci"
        text = patch.read_text()
        for broken, cause in ((text.replace("// Rule:", "// Ruler:"), "no '// Rule:' line"),
                              (text.replace("// Pick: ", "// Pick: ("), "bad regular expression"),
                              (text + "@@ @ @", "exited with status")):
            with self.subTest(cause):
                patch.write_text(broken)
                self.assert_failed(self.check(program=program), "cocci", cause)
