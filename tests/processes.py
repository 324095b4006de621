"""Runs Python in a new process, for what happens only once in each."""

import os
import subprocess
import sys


def run_python(*arguments, cwd=None, under=(), **environment):
    """The child imports what this process would, unless PYTHONPATH is among the changes."""
    changes = {"PYTHONPATH": os.pathsep.join(sys.path)} | environment
    return subprocess.run(
        [*([under] if isinstance(under, str) else under), sys.executable, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in changes.items()},
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
    )


def python_output(*arguments, **options):
    child = run_python(*arguments, **options)
    assert child.returncode == 0, child.stdout + child.stderr
    return child.stdout.strip()
