#!/usr/bin/env python3
"""Checks that each Markdown link leads to a file and a heading, and that each page named in code exists."""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from crates import ROOT

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)\)")
PAGE_PATH = r"\b(docs|games|bench)/[a-z/-]+(README)?\.md"


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them: lower case, no punctuation, and a number after a heading that comes again."""
    names = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in HEADING.findall(prose(page)))
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}


def broken_links(root: Path, pages: Iterable[Path]) -> list[str]:
    broken = []
    for page in pages:
        for link in LINK.findall(CODE_SPAN.sub("", prose(page))):
            if link.startswith(("http://", "https://")):
                continue
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                broken.append(f"{page.relative_to(root)}: {link}: no such file")
            elif anchor and anchor not in anchors(target):
                broken.append(f"{page.relative_to(root)}: {link}: no such heading")
    return broken


def git(*args: str) -> list[str]:
    return subprocess.check_output(["git", *args], cwd=ROOT, text=True).splitlines()


def missing_pages() -> list[str]:
    """Comments and messages name a page by its path from the root."""
    mentions = (line.split(":") for line in git("grep", "--untracked", "-IoE", PAGE_PATH))
    return [f"{file}: {page}: no such file" for file, page in mentions if not (ROOT / page).exists()]


def main() -> int:
    pages = [ROOT / name for name in git("ls-files", "--cached", "--others", "--exclude-standard", "*.md")]
    faults = broken_links(ROOT, pages) + missing_pages()
    print("\n".join(faults) or f"the links of {len(pages)} pages are whole")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
