"""Has a manifest keep one more cell at the low end of each tile than it may."""

import json
import sys
from pathlib import Path

path = Path(sys.argv[1])
manifest = json.loads(path.read_text())
axis = manifest["tiling"]["axes"][0]
axis["below"] -= 1
axis["above"] += 1
path.write_text(json.dumps(manifest))
