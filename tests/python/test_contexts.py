"""Settings, threads, forks and types."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lexrow

PACKAGE = Path(lexrow.__file__).parent
WORDS = np.random.default_rng(1).integers(1, 256, (200_000, 8), np.uint8).view("S8")[:, 0]


def run_python(*arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent), **variables}
    command = [sys.executable, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_threads_share_a_context():
    context = lexrow.Context(threads=2)

    def work(shift):
        if shift % 3 == 0:
            context.release_scratch()
        return lexrow.sort(np.roll(WORDS, shift), context=context)

    expected = np.sort(WORDS)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(work, range(12)):
            assert_array_equal(result, expected)


def test_another_thread_runs_during_a_sort():
    """With switching off, the watcher can see a half-sorted matrix only if the GIL is released."""
    matrix = np.tile(np.arange(100, 0, -1, dtype=np.int32), (100_000, 1))
    context = lexrow.Context(backend="cpu", threads=1)
    seen, done = threading.Event(), threading.Event()

    def watch():
        while not done.wait(0.0002):
            if matrix[0, 0] != matrix[-1, 0]:
                seen.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    threading.Thread(target=watch).start()
    try:
        for attempt in range(200):
            lexrow.sort_rows(matrix, descending=attempt % 2, out=matrix, context=context)
            if seen.is_set():
                break
    finally:
        done.set()
        sys.setswitchinterval(interval)
    assert seen.is_set()


def test_a_forked_child_sorts_and_exits():
    script = """
import os, sys, numpy as np, lexrow
context = lexrow.Context(threads=3)
words = np.random.default_rng(1).integers(0, 256, (300_000, 8), np.uint8)
order = lexrow.argsort(words, context=context)
if os.fork() == 0:
    sys.exit(0 if (lexrow.argsort(words, context=context) == order).all() else 1)
print(os.wait()[1], (lexrow.argsort(words, context=context) == order).all())
"""
    assert run_python("-c", script) == "0 True\n"


def test_a_memory_limit_raises_and_survives_pickling():
    context = lexrow.Context(backend="cpu", memory_limit=100_000)
    for copy in context, pickle.loads(pickle.dumps(context)):
        with pytest.raises(MemoryError, match="100000"):
            lexrow.argsort(WORDS, context=copy)
        assert lexrow.sort_rows([2, 1], context=copy).tolist() == [1, 2]


@pytest.mark.parametrize("setting", [{"backend": "gpu"}, {"threads": 0}, {"memory_limit": -1}])
def test_bad_settings(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        lexrow.Context(**setting)


@pytest.mark.parametrize("setting", [{"threads": 2.0}, {"memory_limit": 1e9}, {"devices": "0,1"}])
def test_settings_that_are_not_integers(setting):
    with pytest.raises(TypeError, match="integer"):
        lexrow.Context(**setting)


def test_a_missing_gpu_is_an_error():
    with pytest.raises(RuntimeError, match=r"GPU|CUDA"):
        lexrow.sort(["a"], context=lexrow.Context(backend="cuda", devices=[999]))


def test_importing_loads_no_optional_library():
    script = "import sys, lexrow; print(*sys.modules)"
    optional = {"cupy", "dask", "jax", "matplotlib", "pyarrow", "torch"}
    assert optional.isdisjoint(run_python("-c", script).split())


def test_the_package_ships_types():
    assert (PACKAGE / "py.typed").exists()
    stub = (PACKAGE / "_native.pyi").read_text()
    for name in dir(lexrow._native):
        assert name.startswith("_") or any(f"{name}{mark}" in stub for mark in "(:"), name
