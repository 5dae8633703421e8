"""Reads the manual's pages."""

import os
import re
import subprocess
from pathlib import Path

from harness import HERE, PTEFLOW, Process

ROOT = HERE.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name: str) -> str:
    return (ROOT / "docs" / f"{name}.md").read_text()


def blocks(text: str, language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)


def shell(script: str, home: Path, timeout: int = 120) -> Process:
    """Runs commands as a reader would, with pteflow on the PATH."""
    environment = {"PATH": f"{PTEFLOW.parent}:{os.environ['PATH']}", "HOME": str(home)}
    return subprocess.run(["bash", "-c", script], cwd=home, env=environment, text=True,
                          capture_output=True, timeout=timeout, check=False)
