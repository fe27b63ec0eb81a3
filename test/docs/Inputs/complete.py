"""complete.py SOURCE: the manual names all that the product takes, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

source = Path(sys.argv[1])
reference = (source / "docs/reference.md").read_text()
faults = []


def choices(after, *flags, program=""):
    """What the compiler lists when it is given a name that it does not know."""
    command = ["wafercc", "-fsyntax-only", "-xc", "-", *flags]
    errors = subprocess.run(command, input=program, capture_output=True, text=True).stderr
    return re.search(after + " (.*)", errors)[1].split(", ")


def require(names, text, where):
    faults.extend(f"{where} lacks {name}" for name in names if name not in text)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


flags = ["--wafer-" + name for name in choices("one of", "--wafer-zzzzzzzzzz")]
clauses = choices("the clauses are", program="#pragma wafer stencil zzzzzzzzzz(1)")
optimisations = choices("it takes", "--wafer-disable=zzzzzzzzzz")
variables = {
    name
    for folder in ("runtime", "simulator")
    for file in (source / folder).rglob("*")
    if file.suffix in (".cpp", ".h", ".py")
    for name in re.findall(r'"(WAFER_[A-Z_]+)"', file.read_text())
}
assert "WAFER_VERIFY" in variables
require(flags, subprocess.check_output(["wafercc", "--help"], text=True), "wafercc --help")
require(flags + [f"`{name}(" for name in clauses], reference, "reference.md")
require([f"`{name}`" for name in optimisations], reference, "reference.md")
require([f"`{name}=" for name in variables], reference, "reference.md")

readme = source / "README.md"
pages = sorted((source / "docs").glob("*.md"))
require([f"(docs/{page.name})" for page in pages], readme.read_text(), "README.md")
for page in [readme, *pages]:
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            faults.append(f"{page.name} links to {path}#{anchor}, which is not there")

contributing = (source / "docs/contributing.md").read_text()
for path in re.findall(r"`((?:[a-z]+/)+[\w./-]*)`", contributing):
    if not path.startswith("build/") and not (source / path).exists():
        faults.append(f"contributing.md names {path}, which is not there")
sys.exit("\n".join(faults) or None)
