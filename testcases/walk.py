"""A reviewer's walk through the HTML report of any tree that has a finding with a long trace."""

import json
import unittest
from pathlib import Path

from browser import Browser
from harness import FINDINGS, pteflow


def walk_through_report(test: unittest.TestCase, tree: Path, *options: str | Path) -> None:
    """The report is written beside the tree. `options` are those of a check that is cached."""
    def check(form: str) -> str:
        done = pteflow("check", tree, *options, "--engines", "flow", "--fail-on", "note",
                       "--format", form, timeout=900)
        test.assertEqual(done.returncode, FINDINGS, done.stderr)
        return done.stdout

    findings = json.loads(check("json"))["findings"]
    finding = max(findings, key=lambda each: len(each["trace"]))
    page = tree.parent / "report.html"
    page.write_text(check("html"))
    browser = Browser()
    test.addCleanup(browser.close)
    browser.emulate()
    browser.open(page)

    browser.click(f".counts .rule[href$='={finding['rule']}']")
    test.assertEqual(browser.texts("aside .rule"),
                     [each["rule"] for each in findings if each["rule"] == finding["rule"]])
    browser.press(f"/{finding['file']}:{finding['line']}")
    browser.click(f"aside .item[href*='{finding['fingerprint']}']")
    for step in finding["trace"]:
        browser.click(".next")
        line = (tree / step["file"]).read_text().split("\n")[step["line"] - 1]
        test.assertIn(line, browser.texts(".excerpt:has([aria-current]) .marked .text"))

    browser.open(page, "#" + browser.all(".permalink")[0].get_attribute("href").split("#")[1])
    test.assertIn(f"{finding['file']}:{finding['line']}", browser.texts(".summary > header")[0])
    test.assertEqual(len(browser.texts(".step")), len(finding["trace"]))
    test.assertEqual(browser.trouble(), [])
