"""Gives each worker of a cluster its device."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeAlias

import dask
from dask.sizeof import sizeof
from distributed import LocalCluster, WorkerPlugin
from distributed.core import clean_exception

from ..._core.array import Array
from ..._runtime import budget, selection, settings
from ..._runtime import device as devices_module
from ..._runtime.device import Device
from .. import persistence
from . import backend  # noqa: F401 (a worker that loads the plugin needs its registrations too)
from .keeper import Keeper

Spec: TypeAlias = str | int | Device
Specs: TypeAlias = Spec | Iterable[Spec] | None

_workers_here: set[str] = set()


class DevicePlugin(WorkerPlugin):
    """Gives each Dask worker one of `devices`, as its own machine reads those specs.

    The default is what `GPUARR_DEVICE` names there, or else every GPU of the best kind, or else
    the CPU. `device_memory_limit`, such as `"8 GB"` or `"50%"`, holds for each worker.
    """

    __module__ = "gpuarr.dask"
    name = "gpuarr"

    def __init__(
        self, devices: Specs = None, *, device_memory_limit: int | str | None = None
    ) -> None:
        self._specs = None if devices is None else _as_specs(devices)
        self._limit = device_memory_limit
        if device_memory_limit is not None:
            budget.limit_in_bytes(device_memory_limit, sys.maxsize)  # Raises if it means nothing.

    async def setup(self, worker: Any) -> None:
        """Dask calls this on each worker, also on those that start later."""
        if _workers_here - {worker.id}:
            raise RuntimeError(
                "gpuarr needs a process for each Dask worker. Start them with processes=True."
            )
        _workers_here.add(worker.id)
        specs = self._specs or _default_specs()
        # This reaches every thread, which a `with` block would not. It is set first, so that
        # without this device the tasks fail, and do not run on another.
        devices_module.assigned_spec = specs[await _claim_place(worker, len(specs))]
        device = devices_module.device()
        if self._limit is not None:
            device.set_memory_limit(self._limit)
        keeper = Keeper(device)
        sizeof.register(Array, keeper.size_of)
        persistence.receive = keeper.receive

    def teardown(self, worker: Any) -> None:
        """Dask calls this when the worker closes. The device stays, since its chunks are on it."""
        _workers_here.discard(worker.id)


def local_cluster(
    devices: Specs = None, *, device_memory_limit: int | str | None = None, **options: Any
) -> LocalCluster:
    """A `distributed.LocalCluster` with one worker process for each of `devices`.

    See `DevicePlugin` for the first two arguments. The other options are `LocalCluster`'s.
    """
    specs = _default_specs() if devices is None else _as_specs(devices)
    for spec in specs:
        devices_module.device(spec)  # Here, the error is not buried in a worker's log.
    if options.get("processes") is False:
        raise ValueError("gpuarr needs a process for each Dask worker. Leave out processes=False.")
    if dask.config.get("distributed.worker.multiprocessing-method") == "fork":
        raise ValueError(
            "OpenCL does not survive a fork. "
            "Set Dask's distributed.worker.multiprocessing-method to spawn."
        )
    plugin = DevicePlugin(specs, device_memory_limit=device_memory_limit)
    # A device has one queue, so a second thread would mostly add its task's memory to the peak.
    defaults = {"n_workers": len(specs), "threads_per_worker": 1}
    options = defaults | {"dashboard_address": "127.0.0.1:8787"} | options
    return LocalCluster(**options | {"plugins": [plugin, *options.get("plugins", ())]})


def _as_specs(devices: Spec | Iterable[Spec]) -> list[str]:
    given = [devices] if isinstance(devices, str) or not isinstance(devices, Iterable) else devices
    specs = [_spec_of(each) if isinstance(each, Device) else str(each) for each in given]
    if not specs:
        raise ValueError("devices is empty. Name at least one, or pass None for the default.")
    return specs


def _spec_of(device: Device) -> str:
    usable = devices_module.devices()
    if device not in usable:
        raise ValueError(f"Another process cannot open {device}. Pass one of gpuarr.devices().")
    return selection.spec_for(usable.index(device), [each._capabilities for each in usable])


def _default_specs() -> list[str]:
    best = devices_module.device()
    # Two drivers for the CPU are still one CPU.
    if devices_module.assigned_spec or settings.read("GPUARR_DEVICE") or best.kind == "CPU":
        return [_spec_of(best)]
    return [_spec_of(each) for each in devices_module.devices() if each.kind == best.kind]


async def _claim_place(worker: Any, count: int) -> int:
    """The index of this worker's device.

    The scheduler chooses it, since it answers one worker at a time even if many start together.
    """
    numbered = worker.name if isinstance(worker.name, int) else 0
    # A restarted worker has a new address. Its nanny's stays, so it gets its device back.
    arguments = (worker.ip, worker.nanny or worker.address, count, numbered)
    response = await worker.scheduler.run_function(
        function=pickle.dumps(_grant_place), args=pickle.dumps(arguments)
    )
    if response["status"] == "error":
        _, error, _ = clean_exception(**response)
        raise RuntimeError(f"The scheduler could not assign a device: {error!r}") from error
    return int(response["result"])


def _grant_place(host: str, owner: str, count: int, preferred: int, dask_scheduler: Any) -> int:
    keys = ["gpuarr", "places", host]
    places = dask_scheduler.get_metadata(keys, {})
    alive = {each.nanny or each.address for each in dask_scheduler.workers.values()}
    place = choose_place(places, alive, owner, count, preferred)
    dask_scheduler.set_metadata(keys, places | {owner: place})
    return place


def choose_place(
    places: Mapping[str, int], alive: Collection[str], owner: str, count: int, preferred: int
) -> int:
    """Which of a machine's `count` devices `owner` gets, given the `places` granted so far."""

    def cost(place: int) -> tuple[int, ...]:
        others = [each for each, held in places.items() if held == place and each != owner]
        # Prefer the fewest live workers, then the owner's earlier place, then the fewest absent
        # workers, since those may be about to start or to come back.
        in_use = sum(each in alive for each in others)
        return in_use, places.get(owner) != place, len(others), (place - preferred) % count

    return min(range(count), key=cost)
