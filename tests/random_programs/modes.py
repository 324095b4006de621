"""The ways to run a program: in either tier, or changing tier as it goes."""

import random

from gpuarr._kernels import tiers

from .comparison import differences

SWITCH = "switch"
MODES = (*tiers.MODES, SWITCH)


def differences_in(mode, program):
    """With `SWITCH`, each line has a tier by chance, so one runs what the other recorded."""
    if mode != SWITCH:
        with tiers.using(mode):
            return differences(program)

    def switch(line):
        tiers.chosen = random.Random(program[line]).choice([tiers.NOW, tiers.NEVER, tiers.AUTO])

    with tiers.using(tiers.NEVER):
        return differences(program, switch)
