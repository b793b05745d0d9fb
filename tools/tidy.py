"""Runs clang-tidy on every file of a build, .cu files too: python tools/tidy.py BUILD_FOLDER"""

import json
import os
import shlex
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from units import Unit, capture, join, sources_of

SETTINGS = Path(__file__).resolve().parents[1] / ".clang-tidy"
# Larger units would save little, and leave a core idle at the end.
BATCH = 64


def cuda_flags(nvcc_command: list[str], stubs: Path) -> list[str]:
    """Clang's flags for the host side of a .cu file. It does not understand most of nvcc's."""
    toolkit = Path(nvcc_command[0]).resolve().parents[1]
    return [
        *["-x", "cuda", "-std=c++20", "--cuda-host-only", "-nocudalib"],
        *["-Wno-unknown-cuda-version", f"--cuda-path={toolkit}"],
        *[f"-isystem{toolkit}/include/cccl", f"-isystem{stubs}"],
        *[word for word in nvcc_command if word.startswith(("-I", "-D"))],
    ]


def host_flags(command: list[str]) -> list[str]:
    """What matters of the compiler's flags. Clang cannot read GCC's precompiled headers."""
    words = shlex.split(shlex.join(command).replace("-isystem ", "-isystem"))
    return [word for word in words if word.startswith(("-D", "-I", "-W", "-isystem", "-m", "-std"))]


def main() -> int:
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text())
    commands = {
        source: shlex.split(entry["command"])
        for entry in entries
        for source in sources_of(Path(entry["file"]))
    }
    with tempfile.TemporaryDirectory() as stubs:
        # Clang 19 includes this header, which CUDA 13 no longer has.
        Path(stubs, "texture_fetch_functions.h").touch()

        alike = defaultdict(list)
        for file, command in sorted(commands.items()):
            if file.suffix == ".cu":
                alike[tuple(cuda_flags(command, Path(stubs)))].append(file)
            elif "cmake_pch" not in file.name:
                alike[tuple(host_flags(command))].append(file)
        jobs = [
            (unit, flags)
            for flags, files in alike.items()
            for first in range(0, len(files), BATCH)
            for unit in join(files[first : first + BATCH])
        ]
        jobs.sort(key=lambda job: -len(job[0].files))

        def passes(unit: Unit, flags: tuple[str, ...]) -> bool:
            tidy = ["clang-tidy-22", "--quiet", f"--config-file={SETTINGS}"]
            return unit.run(lambda source: capture([*tidy, str(source), "--", *flags]))

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            results = list(pool.map(lambda job: passes(*job), jobs))
    count = sum(len(unit.files) for unit, _ in jobs)
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean, with {count} files")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
