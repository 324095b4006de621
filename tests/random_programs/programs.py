"""From a seed to a program."""

import contextlib

import gpuarr as ga

from .everyday import EVERYDAY
from .families import FAMILIES
from .hazards import HAZARDS
from .movers import MOVERS
from .themes import PROGRAMS_PER_THEME, Theme, in_turn
from .writer import RefusedError, Writer

EVERYDAY_STEPS = 6
SPECIAL_STEPS = 3


def special_steps(theme_number):
    return in_turn(FAMILIES, theme_number, 2) + in_turn(HAZARDS, theme_number, 2)


def program_of(seed):
    """A list of statements that suits the current device."""
    device, number = ga.current_device(), seed // PROGRAMS_PER_THEME
    theme = Theme(number, device.has_float64, device._capabilities.exact_divide_sqrt)
    writer = Writer(seed, theme, in_turn(MOVERS, number, 2))
    steps = writer.random.choices(EVERYDAY, k=EVERYDAY_STEPS)
    steps += writer.random.choices(special_steps(number), k=SPECIAL_STEPS)
    for step in writer.random.sample(steps, len(steps)):
        with contextlib.suppress(RefusedError):
            step(writer)
        writer.end_step()
    return writer.program
