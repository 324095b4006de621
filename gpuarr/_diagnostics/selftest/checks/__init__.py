"""The checks. Each is a function that takes a `Trial`, and `catalogue.py` lists them.

A build takes far longer than a run, so a check tries several sizes on each of a few kernels.
"""
