"""Prints a page's text, without its style and its listings."""

import re
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text(encoding="utf-8")
print(re.sub(r"<(pre|style)\b.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL))
