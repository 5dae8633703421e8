"""The command line: exit statuses, bad input, the user's rules, the cache and the terminal."""

import json
import os
import pty
from pathlib import Path
from typing import Any

from harness import (CLEAN, FINDINGS, HERE, INCLUDE, INCOMPLETE, PTEFLOW, WRONG,
                     CommandTest, Process, pteflow, rules_of)
from test_contracts import built_in_contracts
from test_laws import MISTAKES as LAW_MISTAKES

FILE = "drivers/unmap.c"
RIGHT = WRONG.replace("~_PAGE_PRESENT", "~_PAGE_RW     ")
RULES = sorted(path.stem for path in (HERE.parent / "rules").glob("*/*-*.yaml"))
USER_RULE = """\
rule: uncached
arch: x86
severity: note
summary: A new entry is uncached.
description: Uncached memory is slow.
wrong: flags |= _PAGE_PCD;
right: flags &= ~_PAGE_PCD;
fix: leave _PAGE_PCD out
checks:
  - when: new.PRESENT && new.PCD && !derived
    message: entry is uncached
    explain: new.PCD
"""
UNCACHED = INCLUDE + "void map(pte_t *p) { set_pte(p, __pte(_PAGE_BASE | _PAGE_PCD)); }\n"


class Statuses(CommandTest):
    def test_clean(self):
        done = self.check()
        self.assert_ends(done, CLEAN, "0 errors, 0 warnings, 0 notes")
        self.assertEqual(done.stdout, "")

    def test_findings(self):
        self.write(FILE, WRONG)
        done = self.check()
        self.assert_ends(done, FINDINGS, "0 errors, 1 warning, 0 notes")
        self.assertRegex(done.stdout, rf"\A{FILE}:4:\d+: warning: .* \[nonpresent-global\]\n")
        self.assertRegex(done.stdout, r"(?s)\n  when: .*\n  before .* after .*\n  fix: ")

    def test_fail_on(self):
        self.write(FILE, WRONG)
        for severity, status in (("note", FINDINGS), ("warning", FINDINGS), ("error", CLEAN)):
            with self.subTest(severity):
                self.assert_ends(self.check("--fail-on", severity), status, "1 warning")

    def test_output_file(self):
        self.write(FILE, WRONG)
        done = self.check("--format", "json", "-o", self.home / "out.json")
        self.assertEqual((done.returncode, done.stdout), (FINDINGS, ""))
        self.assertEqual(json.loads((self.home / "out.json").read_text()), self.report())

    def test_file_that_does_not_parse_is_incomplete_and_keeps_other_findings(self):
        self.write(FILE, WRONG + "void broken(pte_t *p) { set_pte(p, undeclared); }\n")
        for cache in ("cold", "warm"):
            with self.subTest(cache):
                done = self.check("--format", "json")
                self.assert_ends(done, INCOMPLETE, "broken() was not analysed")
                report = json.loads(done.stdout)
                self.assertFalse(report["coverage"]["complete"])
                self.assertEqual(rules_of(report), ["nonpresent-global"])

    def test_missing_header_is_incomplete(self):
        self.write(FILE, "#include <linux/absent.h>\n" + WRONG)
        self.assert_ends(self.check(), INCOMPLETE, "linux/absent.h")

    def with_worker(self, script: str) -> Process:
        return self.check(program=self.copy_program(worker=script))

    def test_worker_that_exits(self):
        self.assert_ends(self.with_worker("exit 255"), INCOMPLETE, "exited with status 255")

    def test_worker_that_dies_on_one_file(self):
        self.write(FILE, WRONG)
        self.write("drivers/fatal.c", UNCACHED)
        done = self.with_worker(f"""
            [ $# = 0 ] || exec "{PTEFLOW}-parse" "$@"
            while read -r job; do
                case $job in *fatal.c*) kill -KILL $$;; esac
                printf '%s\\n' "$job" | "{PTEFLOW}-parse"
            done""")
        self.assert_ends(done, INCOMPLETE, "drivers/fatal.c: error: the parser died of signal 9")
        self.assertIn("[nonpresent-global]", done.stdout)


class BadInput(CommandTest):
    def test_usage(self):
        for arguments, message in (([], "no command given"),
                                   (["frob"], "there is no command 'frob'"),
                                   (["check"], "usage: pteflow check")):
            with self.subTest(arguments):
                self.assert_refused(pteflow(*arguments), message)

    def test_options(self):
        for arguments, message in ((["--frob"], "--frob"),
                                   (["--format", "xml"], "xml"),
                                   (["--fail-on", "fatal"], "fatal"),
                                   (["--engines", "steam"], "steam"),
                                   (["--arch", "vax"], "vax"),
                                   (["-j0"], "-j takes a number"),
                                   (["--config", "defconfig"], "give only one of"),
                                   (["--no-cache"], "give only one of"),
                                   (["--rules", self.home / "absent"], "absent"),
                                   (["-o", self.home], "it is a folder"),
                                   (["-o", self.home / "absent/out"], "cannot write")):
            with self.subTest(arguments):
                self.assert_refused(self.check(*arguments), message)

    def test_no_kernel_there(self):
        options = self.build_options()
        self.assert_refused(pteflow("check", self.home / "absent", *options), "No such file")
        self.assert_refused(pteflow("check", self.home, *options), "is not a Linux source tree")

    def with_kbuild(self, *arguments: str | Path, **options: Any) -> Process:
        self.write("Makefile", "%:\n\t@echo no such configuration >&2; false\nMakefile: ;\n")
        return pteflow("check", self.tree, "--cache-dir", self.cache, *arguments, **options)

    def test_configuration(self):
        config = self.home / "config"
        self.assert_refused(self.with_kbuild("--config", config), "neither a file nor a target")
        config.write_text("CONFIG_X86=y\nnonsense\n")
        self.assert_refused(self.with_kbuild("--config", config), f"{config}:2:")
        config.write_text("")
        self.assert_refused(self.with_kbuild("--config", config), "sets no CONFIG_ option")
        self.assert_refused(self.with_kbuild("--build", self.home), "it has no .config")

    def test_failing_make_is_quoted(self):
        self.assert_refused(self.with_kbuild("--config", "odd_defconfig"), "no such configuration")

    def test_missing_make(self):
        done = self.with_kbuild(env={**os.environ, "PATH": str(self.home)})
        self.assert_refused(done, "make")
        self.assertIn("No such file", done.stderr)

    def test_compile_database(self):
        options = self.build_options()
        for text, message in (("[\n{,", f"{self.database}:2:"),
                              ("{}", "expected a JSON array"),
                              ("[]", "compiles no C file"),
                              ("[{}]", 'entry 1 has no "directory"'),
                              ('[{"directory": "."}]', 'neither "command" nor "arguments"'),
                              ('[{"directory": ".", "arguments": [1]}]', "not a string")):
            with self.subTest(text):
                self.database.write_text(text)
                self.assert_refused(pteflow("check", self.tree, *options), message)
        self.database.unlink()
        self.assert_refused(pteflow("check", self.tree, *options), str(self.database))

    def test_rule_file_is_refused_with_its_line(self):
        for old, new, line in (("summary:", "sumary:", 4),
                               ("fix: leave", "highlight: ABSENT\nfix: leave", 1),
                               ("fix: leave", "fix: a: leave", 8),
                               ("&& new.PCD", "&& new.ABSENT", 10),
                               ("&& !derived", "&& (", 10)):
            with self.subTest(new):
                folder = self.rule_folder(USER_RULE.replace(old, new))
                self.assert_refused(self.check("--rules", folder), f"own.yaml:{line}:")

    def test_subfolders_of_a_rule_folder_are_not_read(self):
        folder = self.rule_folder(USER_RULE)
        (folder / "old").mkdir()
        (folder / "old/own.yaml").write_text("not: [yaml")
        self.assertEqual(pteflow("explain", "--rules", folder).returncode, 0)

    def test_bad_severity_is_refused_with_its_line(self):
        folder = self.rule_folder(USER_RULE.replace("severity: note", "severity: fatal"))
        self.assert_refused(self.check("--rules", folder), "own.yaml:3:")

    def test_misspelled_architecture_is_refused(self):
        folder = self.rule_folder("model: x86_64\nvocabulary: acme\n")
        self.assert_refused(self.check("--rules", folder), "no model 'x86_64'")

    def test_leaf_that_does_not_compile_is_incomplete(self):
        self.write(FILE, WRONG)
        folder = self.rule_folder("model: x86\nleaves:\n  - names: unmap\n"
                                  "    code: void LEAF(no_such_t p) {}\n    reason: A test.\n")
        run = self.check("--rules", folder)
        self.assertEqual(run.returncode, INCOMPLETE)
        self.assertIn("own.yaml:3:1: error: the leaf for unmap does not compile", run.stderr)


class GoodInput(CommandTest):
    def test_gcc_only_flags_are_ignored(self):
        self.write(FILE, WRONG)
        plain = self.report()
        self.flags += ["-fconserve-stack", "-fno-allow-store-data-races", "-Werror"]
        self.assertEqual(rules_of(plain), ["nonpresent-global"])
        self.assertEqual(self.report(), plain)

    def test_database_with_command_lines_bom_and_crlf(self):
        self.write(FILE, WRONG)
        plain = self.report()
        options = self.build_options()
        entries = json.loads(self.database.read_text())
        for entry in entries:
            entry["command"] = " ".join(entry.pop("arguments"))
        text = "\ufeff" + json.dumps(entries, indent=1).replace("\n", "\r\n")
        self.database.write_bytes(text.encode())
        done = pteflow("check", self.tree, *options, "--engines", "flow", "--format", "json")
        self.assertEqual(json.loads(done.stdout), plain)

    def test_source_with_crlf_in_a_tree_with_a_space(self):
        self.tree = self.tree.rename(self.home / "my linux")
        self.write(FILE, WRONG.replace("\n", "\r\n"))
        self.assertEqual([(each["file"], each["line"]) for each in self.report()["findings"]],
                         [(FILE, 4)])

    def test_user_rule(self):
        self.write(FILE, UNCACHED)
        self.assertEqual(rules_of(self.report()), [])
        for text in (USER_RULE, "\ufeff" + USER_RULE.replace("\n", "\r\n")):
            done = self.check("--rules", self.rule_folder(text))
            self.assert_ends(done, CLEAN, "1 note")
            self.assertIn("note: entry is uncached [uncached]\n", done.stdout)


class Cache(CommandTest):
    def setUp(self):
        super().setUp()
        self.source = self.write(FILE, WRONG)

    def rewrite_unnoticeably(self, path: Path, text: str) -> None:
        before = path.stat()
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(path.stat().st_size, before.st_size)

    def test_edit_that_keeps_size_and_time(self):
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])
        self.rewrite_unnoticeably(self.source, RIGHT)
        self.assertEqual(rules_of(self.report()), [])

    def use_header(self) -> Path:
        self.write(FILE, "#include <linux/unmap.h>\n" + WRONG.replace("_PAGE_PRESENT", "DROP"))
        header = self.write("include/linux/unmap.h", "#define DROP _PAGE_RW     \n")
        self.assertEqual(rules_of(self.report()), [])
        return header

    def test_header_edit_that_keeps_size_and_time(self):
        self.rewrite_unnoticeably(self.use_header(), "#define DROP _PAGE_PRESENT\n")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])

    def test_header_that_newly_shadows_another(self):
        self.use_header()
        self.write("arch/x86/include/linux/unmap.h", "#define DROP _PAGE_PRESENT\n")
        self.assertEqual(rules_of(self.report()), ["nonpresent-global"])


class Terminal(CommandTest):
    def on_terminal(self, **variables: str) -> str:
        self.write(FILE, WRONG)
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        self.assertEqual(self.check(stdout=writer, env=environment).returncode, FINDINGS)
        os.set_blocking(reader, False)
        text = os.read(reader, 65536).decode()
        self.assertIn("warning:", text)
        return text

    def test_colour_on_a_terminal(self):
        self.assertIn("\033[1;35mwarning:\033[0m", self.on_terminal())

    def test_no_color_variable(self):
        self.assertNotIn("\033", self.on_terminal(NO_COLOR="1"))

    def test_no_colour_or_progress_in_a_pipe(self):
        self.write(FILE, WRONG)
        done = self.check()
        self.assertIn("warning:", done.stdout)
        self.assertNotRegex(done.stdout + done.stderr, "\033|parsing")


class Explain(CommandTest):
    def in_tree(self, *arguments: str) -> Process:
        self.write(FILE, WRONG)
        return pteflow(*arguments, "--tree", self.tree, *self.build_options())

    def test_list_of_rules(self):
        listed = [line.split()[0] for line in pteflow("explain").stdout.splitlines()]
        self.assertEqual(sorted(listed), RULES)

    def test_every_rule_has_a_case(self):
        cases = "".join(path.read_text() for path in (HERE / "cases").rglob("*.c"))
        patches = "".join(path.read_text() for path in (HERE.parent / "cocci").glob("*.cocci"))
        contracts = [*built_in_contracts().values(),
                     *(mistake[3] for mistake in LAW_MISTAKES.values())]
        self.assertEqual([rule for rule in RULES if f"/* expect: {rule} */" not in cases
                          and f"// Rule: {rule}\n" not in patches and rule not in contracts], [])

    def test_rule(self):
        done = pteflow("explain", "uncached", "--rules", self.rule_folder(USER_RULE))
        self.assertEqual(done.returncode, CLEAN)
        for part in ("Uncached memory is slow.", "flags |= _PAGE_PCD;", "flags &= ~_PAGE_PCD;"):
            self.assertIn(part, done.stdout)

    def test_unknown_rule_lists_the_rules(self):
        self.assert_refused(pteflow("explain", "absent"), "nonpresent-global")

    def test_store(self):
        done = self.in_tree("explain", f"{FILE}:4")
        self.assertEqual(done.returncode, CLEAN, done.stderr)
        self.assertRegex(done.stdout, r"PRESENT +never")
        self.assertIn("nonpresent-global", done.stdout)

    def test_line_without_a_store_names_the_lines_with_one(self):
        self.assert_refused(self.in_tree("explain", f"{FILE}:2"), "it does on lines 4")

    def test_missing_file(self):
        self.assert_refused(self.in_tree("explain", "absent.c:1"), "there is no file absent.c")

    def test_ir(self):
        self.assertRegex(self.in_tree("ir", FILE).stdout, r"(?s)\Afunction unmap\n.*@set_pte")

    def test_help_and_version(self):
        self.assertIn("check TREE", pteflow("--help").stdout)
        self.assertIn("--fail-on", pteflow("check", "--help").stdout)
        self.assertRegex(pteflow("--version").stdout, r"\Apteflow \d+\.\d+\.\d+\nlibclang: .*\d")
