"""Runs clang-tidy on every file of a build, .cu files too: python tools/tidy.py BUILD_FOLDER"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def cuda_flags(nvcc_command: list[str], stubs: Path) -> list[str]:
    """Clang's flags for the host side of a .cu file. It does not understand most of nvcc's."""
    toolkit = Path(nvcc_command[0]).resolve().parents[1]
    return [
        *["-x", "cuda", "-std=c++20", "--cuda-host-only", "-nocudalib"],
        *["-Wno-unknown-cuda-version", f"--cuda-path={toolkit}"],
        *[f"-isystem{toolkit}/include/cccl", f"-isystem{stubs}"],
        *[word for word in nvcc_command if word.startswith(("-I", "-D"))],
    ]


def main() -> int:
    build = Path(sys.argv[1])
    # Clang cannot read the headers that GCC has precompiled.
    text = re.sub(r"-include \S*cmake_pch\.hxx ", "", (build / "compile_commands.json").read_text())
    entries = [entry for entry in json.loads(text) if "cmake_pch" not in entry["file"]]
    with tempfile.TemporaryDirectory() as stubs:
        # Clang 19 includes this header, which CUDA 13 no longer has.
        Path(stubs, "texture_fetch_functions.h").touch()
        Path(stubs, "compile_commands.json").write_text(json.dumps(entries))

        def passes(file: str, command: str) -> bool:
            flags = ["-p", stubs]
            if file.endswith(".cu"):
                flags = ["--", *cuda_flags(shlex.split(command), Path(stubs))]
            tidy = ["clang-tidy-22", "--quiet", file, *flags]
            result = subprocess.run(tidy, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout + result.stderr, flush=True)
            return result.returncode == 0

        commands = {entry["file"]: entry["command"] for entry in entries}
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            results = list(pool.map(passes, commands.keys(), commands.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
