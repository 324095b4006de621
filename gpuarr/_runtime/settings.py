"""Environment variables that switch something on."""

import os

CHECKING = "GPUARR_CHECKING"
"""`gpuarr check` sets it for the script that it runs on the simulator."""


def is_on(name: str) -> bool:
    return os.environ.get(name, "").strip().lower() not in ("", "0", "false", "no", "off")
