"""follow.py SOURCE BUILD FOLDER PAGE: does what a page of the manual says, in a new folder.

A `sh` block is run. So is each `$` line of a `console` block, whose output must have the lines
that follow, in order, with `...` for any text. A comment above a block may say instead:

  file: NAME         the block is that file
  from: FILE         the file has the block's lines, in order
  names in: COMMAND  the command prints each op, builtin and library call that the block names
  not run: REASON
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:<!-- ([a-z ]+): (.*) -->\n+)?^```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
NAME = re.compile(r"(?<![\w.%])(?:[a-z_]+\.[a-z_]{2,}|@[a-z_]+(?=\())")
source, build, folder, page = (Path(argument).absolute() for argument in sys.argv[1:])


def run(command):
    result = subprocess.run(
        ["bash", "-ec", command],
        cwd=folder,
        env={**os.environ, "HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return result.returncode, result.stdout


def succeed(command):
    status, output = run(command)
    if status:
        sys.exit(f"{page.name}: this failed:\n{command}\n{output}")
    return output


def expect(lines, text, where):
    remaining = (" ".join(line.split()) for line in text.splitlines())
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if line != "..." and not any(re.fullmatch(pattern, found) for found in remaining):
            sys.exit(f"{page.name}: {where} lacks the line\n{line}\nin\n{text}")


def follow_session(text):
    for exchange in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *lines = exchange.splitlines()
        status, output = run(command)
        if bool(status) != any("error: " in line for line in lines):
            sys.exit(f"{page.name}: `{command}` ended with {status}:\n{output}")
        expect(lines, output, f"`{command}`")


def main():
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "build").symlink_to(build)
    (folder / "samples").symlink_to(source / "samples")
    followed = 0
    for kind, argument, language, text in BLOCK.findall(page.read_text()):
        if kind == "not run":
            continue
        if kind == "file":
            (folder / argument).write_text(text)
        elif kind == "from":
            expect(text.splitlines(), (folder / argument).read_text(), argument)
        elif kind == "names in":
            names = set(NAME.findall(text))
            missing = names - set(NAME.findall(succeed(argument)))
            if missing or not names:
                sys.exit(f"{page.name}: `{argument}` does not print {sorted(missing)}")
        elif language == "sh":
            succeed(text)
        elif language == "console":
            follow_session(text)
        else:
            sys.exit(f"{page.name}: nothing says how to check this block:\n{text}")
        followed += 1
    if not followed:
        sys.exit(f"{page.name} has no block to follow")


main()
