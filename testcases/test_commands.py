"""pteflow's commands are all those of the build, and mean what they mean there."""

import json
import os
import shutil

from harness import (BAD_INPUT, CLEAN, FINDINGS, INCLUDE, INCOMPLETE, WRONG, WRONG_STORE,
                     CommandTest, pteflow)


def wrong(name, condition="1"):
    return f"{INCLUDE}#if {condition}\n{WRONG.replace('unmap', name)}#endif\n"


class Flags(CommandTest):
    def found_with(self, *flags):
        usual, self.flags = self.flags, [*self.flags, *flags]
        report = self.report()
        self.flags = usual
        return [finding["function"] for finding in report["findings"]]

    def test_every_spelling_of_a_macro(self):
        self.write("lib/a.c", wrong("a", "VENDOR"))
        self.write("v.h", "#define VENDOR 1\n")
        self.write("include/w.h", "#define VENDOR 1\n")
        self.write("inner", "'-DVENDOR'\r\n")
        self.write("outer", "-Wall @inner")
        for flags in ["-DVENDOR", "-D VENDOR", "-Wp,-DVENDOR", "-Wp,-MD,a.d,-D,VENDOR", "@outer",
                      "-Xpreprocessor -DVENDOR", "--define-macro=VENDOR", "-imacros v.h",
                      "--include=v.h", "--include v.h", "-include w.h", "-Wp,-DVENDOR -UVENDOR"]:
            with self.subTest(flags):
                self.assertEqual(self.found_with(*flags.split()), ["a"])
        self.assertEqual(self.found_with("-DVENDOR", "-Wp,-UVENDOR"), [])

    def test_flags_of_the_language(self):
        for flag, test in [("-fshort-enums", "sizeof(enum e { A }) == 1"),
                           ("-fpack-struct", "sizeof(struct { char c; long l; }) == 9"),
                           ("-fms-anonymous-structs", "sizeof(struct outer) == 8")]:
            with self.subTest(flag):
                self.write("lib/a.c", f"{INCLUDE}struct box {{ int n; }};\n"
                           "struct outer { struct box; int i; };\n"
                           f"void a(pte_t *ptep) {{ if ({test})\n{WRONG_STORE}}}\n")
                self.assertEqual((self.found_with(), self.found_with(flag)), ([], ["a"]))

    def test_order_of_the_search_path(self):
        self.write("lib/a.c", '#include <v.h>\n' + wrong("a", "VENDOR"))
        self.write("on/v.h", "#define VENDOR 1\n")
        self.write("off/v.h", "#define VENDOR 0\n")
        for option in "-isystem", "-idirafter", "-iquote":
            self.assertEqual(self.found_with(option, "off", "-Ion"), ["a"])

    def test_attribute_of_newer_compilers(self):
        self.write("lib/a.c", "struct q { void *p __attribute__((__counted_by__(n))); int n; };\n"
                   + wrong("a"))
        self.assertEqual(self.found_with("-fexperimental-late-parse-attributes"), ["a"])

    def test_builtin_and_plugins_of_newer_compilers(self):
        self.write("lib/a.c", "#ifdef GCC_PLUGINS\n#include <generated/gcc-plugins.h>\n#endif\n"
                   "long token(void) { return __builtin_infer_alloc_token(sizeof(int)); }\n"
                   + wrong("a"))
        self.assertEqual(self.found_with("-DGCC_PLUGINS", "-fplugin=absent.so"), ["a"])

    def test_unknown_flag_is_named_until_a_rule_knows_it(self):
        self.write("lib/a.c", wrong("a", "VENDOR"))
        self.flags += ["-fvendor", "-fno-omit-frame-pointer"]
        done = self.check()
        self.assert_ends(done, CLEAN, "flag -fvendor is unknown")
        self.assertNotIn("frame-pointer", done.stderr)
        rules = self.rule_folder("compiler: ours\nflags:\n"
                                 "  - {match: -fvendor, becomes: -DVENDOR, reason: It does so.}\n")
        done = self.check("--rules", rules)
        self.assertEqual(done.returncode, FINDINGS)
        self.assertNotIn("-fvendor", done.stderr)

    def flag_rule(self, becomes):
        return self.rule_folder("compiler: ours\nflags:\n"
                                "  - match: '-f(?<word>[a-z]+)=(\\d)(-unset)?'\n"
                                f"    becomes: '{becomes}'\n    reason: It does so.\n")

    def test_what_a_flag_becomes(self):
        self.flags.append("-fvendor=7")
        for becomes, condition in (
                (r"-D\1=\2", "vendor == 7"),
                (r"-D\g<word>=\g<2>0", "vendor == 70"),
                (r"-DV=\2\3\9\g<absent>", "V == 7"),
                (r"-D\U\1\E_\u\1=\2", "VENDOR_Vendor == 7"),
                (r"-D\x41\x{42}\103$1=\t\061", "ABC$1 == 1"),
                (r"-DV=''\\n''", "V == 10")):
            with self.subTest(becomes):
                self.write("lib/a.c", f"#if {condition}\n{wrong('a')}\n#endif\n")
                self.assertEqual(self.check("--rules", self.flag_rule(becomes)).returncode,
                                 FINDINGS)

    def test_flag_that_becomes_itself(self):
        self.write("lib/a.c", wrong("a", "__FAST_MATH__"))
        self.flags.append("-ffast-math")
        for becomes, status in ("-DNO", CLEAN), (r"\0", FINDINGS), (r"\g<0>", FINDINGS):
            rules = self.rule_folder("compiler: ours\nflags:\n"
                                     f"  - {{match: -ffast-.*, becomes: {becomes}, reason: So.}}\n")
            self.assertEqual(self.check("--rules", rules).returncode, status)

    def test_bad_replacement_is_refused_with_its_line(self):
        for becomes in r"-D\q", "-D\\", r"-D\g<1", r"-D\x4":
            self.assert_ends(self.check("--rules", self.flag_rule(becomes)), BAD_INPUT,
                             "own.yaml:3:")

    def test_file_of_flags_that_is_missing_or_endless(self):
        self.write("loop", "@loop")
        for flag, message in ("@absent", "absent"), ("@loop", "too many"):
            self.flags.append(flag)
            self.assert_ends(self.check(), BAD_INPUT, message)
            self.flags.pop()

    def test_commands_that_differ_only_in_their_folders(self):
        self.write("lib/a.c", "#include <v.h>\n" + wrong("a", "VENDOR"))
        self.write("a/v.h", "#define VENDOR 0\n")
        self.write("b/v.h", "#define VENDOR 1\n")
        options = self.build_options()
        entries = json.loads(self.database.read_text())
        for folders in "ab", "ba":
            self.database.write_text(json.dumps(
                [entry | {"arguments": [*entry["arguments"], f"-I{folder}"]}
                 for entry in entries for folder in folders]))
            done = pteflow("check", self.tree, *options, "--engines", "flow")
            self.assertEqual(done.returncode, FINDINGS, done.stderr)


class FromKbuild(CommandTest):
    def setUp(self):
        super().setUp()
        self.add_kbuild()
        self.append("Kbuild", "obj-y += drivers/\n")
        self.write("drivers/Kbuild", "")
        self.runs = self.home / "runs"
        self.write("scripts/probe.sh", f"echo >>{self.runs}\n")

    def append(self, name, text):
        self.write(name, (self.tree / name).read_text() + text)

    def run_check(self, **variables):
        return pteflow("check", self.tree, "--cache-dir", self.cache, "--engines", "flow",
                       "--format", "json", env=os.environ | variables)

    def found(self, **variables):
        done = self.run_check(**variables)
        self.assertIn(done.returncode, (CLEAN, FINDINGS), done.stderr)
        return sorted(finding["function"] for finding in json.loads(done.stdout)["findings"])

    def test_make_runs_again_only_if_it_must(self):
        self.assertEqual(self.found(), [])
        self.runs.unlink()
        self.append("arch/x86/mm/init.c", WRONG)
        for litter in "init.o", "init.c~", ".init.c.swp", "init.c.orig":
            self.write(f"arch/x86/mm/{litter}", "")
        self.assertEqual(self.found(), ["unmap"])
        self.assertFalse(self.runs.exists())

    def test_options_that_another_compiler_loses(self):
        self.edit("Makefile", "\nolddefconfig:\n",
                  "\nolddefconfig:\n\tsed -i '$(OUTPUT_EDIT)' .config\n")
        self.write("given", 'CONFIG_CC_VERSION_TEXT="gcc (Acme 99.1-2) 99.1.0"\nCONFIG_CFI=y\n'
                            "CONFIG_CC_HAS_CFI=y\nCONFIG_A=y\n")
        for edit, named in ("s/99/12/g;/CFI/d", True), ("/CFI/d", False):
            done = pteflow("check", self.tree, "--config", self.tree / "given", "--no-cache",
                           "--engines", "flow", env=os.environ | {"OUTPUT_EDIT": edit})
            self.assertEqual(done.returncode, CLEAN, done.stderr)
            self.assertEqual("is from gcc (Acme 99.1-2) 99.1.0, and with the compiler that is here "
                             "these options are off: CFI\n" in done.stderr, named, done.stderr)

    def test_source_that_is_missing_and_then_comes(self):
        self.write("drivers/Kbuild", "obj-y += late.o\n")
        for _ in range(2):
            self.assert_ends(self.run_check(), INCOMPLETE, "drivers/late.o")
        self.write("drivers/late.c", wrong("late"))
        self.assertEqual(self.found(), ["late"])

    def test_folder_that_is_a_dangling_link_and_then_comes(self):
        self.write("drivers/Kbuild", "obj-y += vendor/\n")
        (self.tree / "drivers/vendor").symlink_to(self.home / "vendor")
        self.assert_ends(self.run_check(), INCOMPLETE, "drivers/vendor")
        (self.home / "vendor").mkdir()
        self.write("drivers/vendor/Kbuild", "obj-y += a.o\n")
        self.write("drivers/vendor/a.c", wrong("a"))
        self.assertEqual(self.found(), ["a"])

    def test_makefile_that_stops(self):
        self.write("mm/a.c", wrong("a"))
        for text, message in ("$(error no vendor)", "no vendor"), ("include gone.mk", "gone.mk"):
            self.write("drivers/Kbuild", text + "\n")
            done = self.run_check()
            self.assert_ends(done, INCOMPLETE, message)
            self.assertIn("nonpresent-global", done.stdout)

    def test_rule_of_a_folders_own(self):
        self.write("drivers/Kbuild", "obj-y += a.hyp.o b.o\ncmd_hyp = $(cmd_cc_o_c) -DHYP\n"
                   "$(obj)/%.hyp.o: $(obj)/%.c\n\t$(call if_changed_rule,hyp)\n"
                   "$(obj)/a.hyp.o: signing.pem\n$(obj)/b.c: ; generate >$@\n")
        self.write("drivers/a.c", wrong("a", "HYP"))
        self.assertEqual(self.found(), ["a"])
        self.assertIn("were not read: drivers/b.c", self.run_check().stderr)

    def test_all_that_make_reads_or_misses(self):
        self.write("drivers/Kbuild", "obj-y += a.o\n-include $(src)/../lib/a.mk\n"
                   f"-include {self.home}/outside.mk\n"
                   "ccflags-y += $(shell cat $(src)/flags) $(if $(wildcard $(src)/*.on),-DON)\n")
        self.write("drivers/flags", "")
        self.write("drivers/a.c", "#include <generated/calls.h>\n" + wrong("a", "ON || CONFIG_ON"))
        for name, text in [("lib/a.mk", "ccflags-y += -DON\n"), ("drivers/x.on", ""),
                           ("../outside.mk", "ccflags-y += -DON\n"), ("drivers/flags", "-DON"),
                           ("calls.tbl", "ON 1\n"), ("defconfig", "CONFIG_ON=y\n")]:
            with self.subTest(name):
                self.assertEqual(self.found(), [])
                path = self.tree / name
                before = path.read_text() if path.exists() else None
                os.utime(self.write(name, (before or "") + text), (1, 1))
                self.assertEqual(self.found(), ["a"])
                if before is None:
                    path.unlink()
                else:
                    path.write_text(before)
        self.assertEqual((self.found(), self.found(KCFLAGS="-DON")), ([], ["a"]))

    def test_folders_that_were_deleted_from_the_cache(self):
        self.write("mm/a.c", "#include <generated/calls.h>\n" + wrong("a"))
        self.assertEqual(self.found(), ["a"])
        shutil.rmtree(self.cache / "builds")
        self.assertEqual(self.found(), ["a"])
