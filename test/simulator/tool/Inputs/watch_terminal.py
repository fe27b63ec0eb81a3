"""Runs an endless command twice at once, on a terminal and in a pipe, until the first has
drawn five lines. Prints the last of them, and what came through the pipe."""

import os
import pty
import subprocess
import sys

controller, terminal = pty.openpty()
environment = os.environ | {"TERM": "xterm"}
options = {"env": environment, "stdout": subprocess.DEVNULL}
piped = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE, **options)
shown = subprocess.Popen(sys.argv[1:], stderr=terminal, **options)
os.close(terminal)
try:
    text = b""
    while text.count(b"\r\033[K") < 6:
        text += os.read(controller, 4096)
finally:
    shown.kill()
    piped.kill()
print("terminal:", text.split(b"\r\033[K")[5].decode())
print("pipe:", piped.communicate()[1])
