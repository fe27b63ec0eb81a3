"""Opens a report in headless Chromium, at two widths and in both themes, and says what it finds."""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

THEMES = {"dark": 0, "light": 1}


def probe(work, theme):
    command = [
        shutil.which("chromium") or sys.exit("chromium is not on PATH; run scripts/build.sh"),
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--user-data-dir={work / theme}",
        f"--blink-settings=preferredColorScheme={THEMES[theme]}",
        # The report runs no script, so a page around it does the measuring.
        "--allow-file-access-from-files",
        "--dump-dom",
        (work / "probe.html").as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    return html.unescape(re.search(r"<output>(.*)</output>", page, re.DOTALL)[1])


def main():
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        shutil.copy(sys.argv[1], work / "report.html")
        shutil.copy(Path(__file__).with_name("probe.html"), work)
        for theme in THEMES:
            print(probe(work, theme))


main()
