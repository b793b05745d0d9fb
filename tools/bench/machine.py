"""Records the machine and the versions that the figures come from."""

import importlib.metadata
import platform
import re

from measuring import Bench, shell

FACTS = {
    "Processor": ("grep -m1 'model name' /proc/cpuinfo", ": (.*)"),
    "Cores": ("nproc", "(.*)"),
    "Instruction set": ("lexrow info", "instruction set: (.*)"),
    "Memory": ("lexrow info", "memory: (.*)"),
    "GPU": ("nvidia-smi --query-gpu=name --format=csv,noheader", "(.*)"),
    "lexrow": ("lexrow info", "version: (.*)"),
    "GNU sort": ("sort --version", r"([\d.]+)\n"),
    "KMC": ("kmc", r"ver\. (\S+)"),
    "DuckDB": ("duckdb --version", r"v(\S+)"),
    "rapidgzip": ("rapidgzip --version", r"version ([\d.]+\d)"),
}
PACKAGES = ["NumPy", "pandas", "Polars", "PyArrow", "StringZilla", "torch"]


def describe(bench: Bench) -> None:
    for name, (command, pattern) in FACTS.items():
        with bench.job(f"machine/{name}") as figures:
            figures["is"] = re.findall(pattern, shell(command))[0]
    bench.record("machine/Python", {"is": platform.python_version()})
    for name in PACKAGES:
        with bench.job(f"machine/{name}") as figures:
            figures["is"] = importlib.metadata.version(name)
