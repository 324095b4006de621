"""`gpuarr devices`: what exists, how to select it, and how fast its memory is."""

from __future__ import annotations

import sys
import textwrap

import click
from rich.console import Console
from rich.text import Text

import gpuarr as ga

from .._diagnostics.bandwidth import copy_rates
from .._runtime import compiled, selection
from .._runtime.capabilities import Capabilities
from .._runtime.device import unusable_devices
from . import options

_INDENT = 16


@click.command()
@click.option("--measure", is_flag=True, help="Also time copies on, to and from each device.")
def devices(measure: bool) -> None:
    """List the devices, best first, with their limits and features."""
    console = options.console()
    usable = ga.devices()
    records = [each._capabilities for each in usable]
    default, complaint = _default()
    for index, each in enumerate(usable):
        facts = {"select with": f"--device {selection.spec_for(index, records)}"}
        facts |= facts_of(each._capabilities)
        if measure:
            facts |= copy_rates(each)
        _print(console, f"{index}  {each.name}", "default" if each is default else "", facts)
    for each in unusable_devices():
        facts = {"driver": _driver(each._capabilities), "problem": str(each._problem)}
        _print(console, f"-  {each.name}", "unusable", facts)
    if compiled.problem:
        note = f"gpuarr's core is not compiled, so each call takes longer. {compiled.problem}"
        console.print(Text(textwrap.fill(note, console.width, break_on_hyphens=False)))
    if not usable:
        raise ga.NoDeviceError(selection.nothing_found(sys.platform))
    if complaint:
        click.echo(complaint, err=True)


def _default() -> tuple[ga.Device | None, str]:
    """A stale GPUARR_DEVICE must not hide the list that helps to mend it."""
    try:
        return ga.device(), ""
    except ga.NoDeviceError as error:
        return None, str(error).partition(" These exist:")[0]


def _print(console: Console, title: str, remark: str, facts: dict[str, str]) -> None:
    console.print(Text.assemble((title, "bold"), f"  ({remark})" if remark else ""))
    for name, value in facts.items():
        lines = textwrap.wrap(value, max(20, console.width - _INDENT), break_on_hyphens=False)
        label = f"   {name}".ljust(_INDENT)
        console.print(Text.assemble((label, "dim"), ("\n" + " " * _INDENT).join(lines)))
    console.print()


def facts_of(device: Capabilities) -> dict[str, str]:
    features = {
        "float64": device.has_float64,
        "exact float32 divide and sqrt": device.exact_divide_sqrt,
        "float32 denormals": device.has_denormals,
        "fused multiply-add": device.has_fma,
    }
    shared = ", shared with the host" if device.unified_memory else ""
    facts = {
        "kind": f"{device.kind}, {device.compute_units} compute units",
        "driver": _driver(device),
        "memory": f"{_bytes(device.global_memory)}{shared}; "
        f"largest array {_bytes(device.max_buffer)}",
        "limits": f"groups of {device.max_group_size}, {_bytes(device.local_memory)} of local "
        f"memory, {device.max_argument_bytes} bytes of arguments",
        "has": ", ".join(name for name, present in features.items() if present),
        "lacks": ", ".join(name for name, present in features.items() if not present),
    }
    return {name: value for name, value in facts.items() if value}


def _driver(device: Capabilities) -> str:
    return f"{device.platform} {device.driver_version}"


def _bytes(count: int) -> str:
    power = min(3, max(1, (count.bit_length() - 1) // 10))
    return f"{round(count / 1024**power, 1):g} {' KMG'[power]}iB"
