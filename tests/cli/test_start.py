"""What happens before NumPy starts. Each test needs an interpreter of its own."""

import os
import subprocess
import sys

import pytest

from tests.tables import ROOT


def printed(program, **variables):
    usual = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, env=usual | variables, capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    return done.stdout.splitlines()[-1]


@pytest.mark.parametrize(("given", "threads"), [({}, "1"), ({"OPENBLAS_NUM_THREADS": "2"}, "2")])
def test_the_command_asks_for_one_thread_before_numpy_starts_unless_told_otherwise(given, threads):
    program = """
import atexit, os, sys
from infogain.cli import main
assert "numpy" not in sys.modules
atexit.register(lambda: print(os.environ["OPENBLAS_NUM_THREADS"]))
sys.argv = ["infogain", "report", "--help"]
main()
"""
    assert printed(program, **given) == threads


def test_the_library_has_all_its_names_at_first_use_and_leaves_the_threads_alone():
    program = """
import os, infogain
assert "grow_tree" in dir(infogain) and not hasattr(infogain, "nothing")
from infogain import *
print(entropy([1, 1]), infogain.models.trees.growth.grow_tree is grow_tree, os.getenv("OPENBLAS_NUM_THREADS"))
"""
    assert printed(program) == "1.0 True None"
