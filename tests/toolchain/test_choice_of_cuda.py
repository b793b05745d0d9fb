"""cmake/Cuda.cmake on machines that stand-ins for nvcc and nvidia-smi describe."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "cmake/Cuda.cmake"


@pytest.mark.parametrize(
    ("gpus", "nvcc", "capabilities", "expected"),
    [
        ("all", "12.0", "8.6", "ON|75-virtual;90|"),
        ("prefer-present", "12.0", "8.6 8.6 6.1", "ON|75-virtual;86-real|"),
        ("prefer-present", "12.0", None, "ON|75-virtual;90|"),
        ("present", "13.0", "9.0 8.6", "ON|90-real;86-real|"),
        ("present", "12.0", "12.0", "ON|75-virtual|"),
        ("present", "12.0", None, "OFF||no GPU was found"),
        ("present", "11.8", "9.0", "OFF||nvcc 11.8 was older than 12.0"),
        ("all", "11.5", None, "OFF||nvcc 11.5 was older than 12.0"),
        ("prefer-present", "13.0", "7.0", "OFF||the GPU (sm_70) was older than sm_75"),
    ],
)
def test_choice(tmp_path, gpus, nvcc, capabilities, expected):
    programs = {"nvcc": f"printf 'release {nvcc}, V1\\nsm_75\\nsm_86\\nsm_90\\n'"}
    if capabilities:
        programs["nvidia-smi"] = f"printf '%s\\n' {capabilities}"
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "choose.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        include("{SCRIPT}")
        message("${{LEXROW_CUDA}}|${{CMAKE_CUDA_ARCHITECTURES}}|${{LEXROW_NO_CUDA_REASON}}")
    """)
    options = [f"-DLEXROW_GPUS={gpus}", f"-DCMAKE_CUDA_COMPILER={tmp_path / 'nvcc'}"]
    command = [shutil.which("cmake"), *options, "-P", tmp_path / "choose.cmake"]
    result = subprocess.run(command, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert result.stderr.splitlines()[-1] == expected
    assert ("built for the CPU alone" in result.stderr) == ("older" in expected)
