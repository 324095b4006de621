"""`ga.elementwise` and `ga.Program`. The code here stands for a user's own."""

from __future__ import annotations

import numpy as np

import gpuarr as ga

from ...._runtime import sources
from ..trial import Trial


def functions(trial: Trial) -> None:
    between = ga.elementwise("a, b, t", "a + (b - a) * t")
    for size in trial.sizes(259, large=1_000_003):
        a, b = trial.whole(size), trial.whole(size)
        trial.same(f"ga.elementwise ({size})", between(a, b, 0.25) * 2, 2 * a + (b - a) / 2)


def programs(trial: Trial) -> None:
    program = ga.Program(sources.assemble(["user/sample.cl"], {}))
    # Apple's CPU device allows a barrier only in groups of 1.
    group = 1 if trial.device.cpu_kernels else min(32, trial.device.max_group_size)
    for groups in trial.sizes(7, large=30_011):
        data = trial.normal((groups, group))
        x, held = ga.asarray(data), ga.LocalArray(group, np.float32)
        program.reverse(x, 2, held, global_size=x.size, local_size=group)
        trial.same(f"ga.Program {data.shape}", x, 2 * data[:, ::-1])
