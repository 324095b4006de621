"""Print random programs, with what gpuarr gets wrong in them."""

import argparse

from .comparison import KINDS, listing, shrunk
from .modes import MODES, differences_in
from .programs import program_of


def main():
    parser = argparse.ArgumentParser(prog="python -m random_programs", description=__doc__)
    parser.add_argument("seeds", nargs="+", help="a seed, or FIRST:STOP to see those that fail")
    parser.add_argument("--shrink", action="store_true", help="drop the lines that do not matter")
    parser.add_argument("--brief", action="store_true", help="print only the lines that differ")
    parser.add_argument("--ignore", action="append", choices=KINDS, default=[])
    parser.add_argument("--build", choices=MODES, default="auto", help="the tier")
    options = parser.parse_args()

    def faults(program):
        found = differences_in(options.build, program)
        return [each for each in found if each.kind not in options.ignore]

    failed = []
    for text in options.seeds:
        first, _, stop = text.partition(":")
        for seed in range(int(first), int(stop) if stop else int(first) + 1):
            program = program_of(seed)
            if found := faults(program):
                failed.append(seed)
                if options.shrink:
                    program = shrunk(program, faults)
                    found = faults(program)
            if found or not stop:
                print(f"# Seed {seed}\n{listing(program, found, options.brief)}\n", flush=True)
    raise SystemExit(f"Seeds that fail: {failed}" if failed else 0)


main()
