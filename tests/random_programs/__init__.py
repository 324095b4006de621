"""Seeded random programs, written as Python source, that NumPy and gpuarr both run.

A program is written while NumPy runs it, so each statement fits the arrays that exist by then.
Only operations with one right answer feed later statements. The others, such as a sum of floats,
are only looked at, each with the error that it may have.

    PYTHONPATH=tests python -m random_programs 17            # Print program 17, and run it.
    PYTHONPATH=tests python -m random_programs 17 --shrink   # Only the lines that make it fail.
    PYTHONPATH=tests python -m random_programs 0:300 --build switch   # Changing tier as they go.
"""
