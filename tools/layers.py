"""Checks that includes point one way: python tools/layers.py FILE..."""

import re
import sys
from pathlib import Path

# What the files under a folder may include, besides the public headers and their own folder. The
# longest folder that matches a file counts. Includes are relative to lib/ or tools/.
ALLOWED = {
    "examples": [],
    "lib/include": [],
    "lib/core": [],
    "lib/keys": ["core", "csv"],
    "lib/runs": ["core", "csv", "keys"],
    "lib/lines": ["core", "csv", "keys", "runs", "api"],
    "lib/columns": ["core"],
    "lib/cpu": ["core", "columns"],
    "lib/csv": ["core"],
    "lib/cuda": ["core", "columns"],
    "lib/cuda/block": ["core", "cuda/launch.cuh"],
    "lib/io": ["core", "csv", "keys", "runs", "api"],
    "lib/api": ["core", "keys", "runs", "cpu", "cuda/engine.hpp", "cuda/tuning.hpp"],
    "lib/python": ["api/context_state.hpp", "core", "cuda", "io"],
    "tools/cli": ["core", "keys", "lines", "io", "api/context_state.hpp"],
    "tools/bench": ["core", "cpu", "cuda", "api"],
}
INCLUDE = re.compile(r'#\s*include "(.+)"')


def faults(file: Path) -> list[str]:
    folder = max((name for name in ALLOWED if file.is_relative_to(name)), key=len, default=None)
    if folder is None:
        return [f"{file}: its folder is missing from tools/layers.py"]
    allowed = [*ALLOWED[folder], folder.split("/", 1)[-1]]
    return [
        f"{file}:{number}: {folder} may not include {match[1]}"
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (match := INCLUDE.match(line))
        and (".." in match[1] or not any(map(Path(match[1]).is_relative_to, allowed)))
    ]


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or None)
