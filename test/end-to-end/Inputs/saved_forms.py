"""saved_forms.py SOURCE: writes SOURCE again in the current folder, as editors and people save it,
and prints the names of the files."""

import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text(encoding="utf-8")
PRAGMA = "#pragma wafer stencil name(smooth) block(8, 1)"
assert PRAGMA in text
scattered = text.replace(
    PRAGMA,
    " #\tpragma /* on\n the */ wafer \\\n sten\\\ncil name(/* ) */smooth) \\\n block(8,\\\n1) //",
)
forms = {
    "crlf": text.replace("\n", "\r\n").encode(),
    "mark": b"\xef\xbb\xbf" + text.encode(),
    "tabs": text.replace("  ", "\t").replace("wafer stencil ", "wafer\tstencil\t").encode(),
    "latin1": text.encode().replace(b";\n", b"; // 20 \xb0C, caf\xe9\n"),
    "scattered": scattered.encode(),
    "windows": b"\xef\xbb\xbf" + scattered.replace("\n", "\r\n").rstrip().encode(),
}
for name, data in forms.items():
    Path(f"{name}.c").write_bytes(data)
    print(name)
