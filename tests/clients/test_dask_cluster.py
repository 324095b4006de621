"""Worker processes on the loopback interface."""

import os
import threading
import time

import dask
import dask.array as da
import driver_records as records
import numpy as np
import psutil
import pytest
from checks import assert_same
from client_checks import assert_close
from distributed import Client, Event, LocalCluster, wait

import gpuarr as ga
from gpuarr._core.readers import pending_blocks
from gpuarr._interop.dask.cluster import _default_specs, choose_place
from gpuarr.dask import DevicePlugin, local_cluster

pytestmark = pytest.mark.slow

QUIET = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}
LIMIT = 8 << 20
CHUNK = 1 << 18  # Elements of float32: an eighth of the limit.


def two_specs():
    """Two spellings of the current device, by which the workers' places can be told apart."""
    device = ga.current_device()
    return [str(ga.devices().index(device)), f"{device.name}:0"]


def on_each_worker(client, function):
    """The results of `function` as a task, by the worker's name."""
    workers = client.scheduler_info()["workers"]
    tasks = {
        worker["name"]: client.submit(function, workers=[address], pure=False)
        for address, worker in workers.items()
    }
    return client.gather(tasks)


def specs_of(client):
    return on_each_worker(client, lambda: ga._runtime.device.assigned_spec)


def peaks_of(client):
    return client.run(lambda: ga.current_device().memory().peak).values()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def uniform(shape, chunks):
    with dask.config.set({"array.backend": "gpuarr"}):
        return da.random.default_rng(0).random(shape, dtype=np.float32, chunks=chunks)


def in_numpy(x):
    return x.to_backend("numpy").compute()


@pytest.fixture(scope="module")
def client():
    cluster = local_cluster(two_specs(), device_memory_limit=" 8 mib", **QUIET)
    # On a busy machine, Dask's 15 seconds are too few for a killed worker to come back.
    patient = dask.config.set({"distributed.deploy.lost-worker-timeout": "5 minutes"})
    with patient, cluster, Client(cluster) as client:
        yield client


def test_each_worker_is_a_process_with_its_device_and_limit(client):
    assert specs_of(client) == dict(enumerate(two_specs()))
    inherited = on_each_worker(client, lambda: os.getenv("GPUARR_DEVICE"))
    assert set(inherited.values()) == {os.getenv("GPUARR_DEVICE")}
    assert len({os.getpid(), *client.run(os.getpid).values()}) == 3

    def in_a_new_thread():
        found = []
        thread = threading.Thread(target=lambda: found.append(ga.empty(1).device))
        thread.start()
        thread.join()
        return found[0].name, found[0].memory().limit

    assert set(on_each_worker(client, in_a_new_thread).values()) == {
        (ga.current_device().name, LIMIT)
    }


def test_a_pipeline_with_a_reduction(client):
    x = uniform((128, 192), chunks=64)
    data = in_numpy(x).astype(float)
    result = (da.sqrt(x) * x + 1).sum(axis=0).compute()
    assert_close(result, (np.sqrt(data) * data + 1).sum(axis=0).astype(np.float32))


def test_a_blocked_matrix_product(client):
    a, b = uniform((128, 128), chunks=64), uniform((128, 192), chunks=64)[:, 64:]
    assert_close((a @ b).compute(), in_numpy(a) @ in_numpy(b))


def test_a_stencil(client):
    def laplacian(u):
        result = np.zeros_like(u)
        result[1:-1, 1:-1] = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        return result - 4 * u

    x = uniform((120, 100), chunks=(60, 50))
    result = x.map_overlap(laplacian, depth=1, boundary="periodic").compute()
    assert_same(result, laplacian(np.pad(in_numpy(x), 1, "wrap"))[1:-1, 1:-1])


def test_chunks_travel_with_their_order_and_stay_on_the_host_until_used(client, rng):
    data = rng.random((700, 600), np.float32)
    first, second = client.scheduler_info()["workers"]
    sent = client.scatter(ga.asarray(data).T, workers=[first])

    def describe(x):
        return x._storage.block.buffer is None, x.device is ga.current_device(), x

    is_on_host, is_on_own_device, back = client.submit(describe, sent, workers=[second]).result()
    assert is_on_host
    assert is_on_own_device
    assert back.flags.f_contiguous
    assert_same(back, data.T)


def test_a_finished_task_leaves_no_recipe(client):
    x = uniform(1000, chunks=250).persist()
    wait(x)
    assert set(client.run(lambda: len(pending_blocks(ga.current_device()._context))).values()) == {
        0
    }


def test_a_chunk_beyond_the_limit_fails_the_task_that_must_store_it(client):
    task = client.submit(ga.Array.to_numpy, client.submit(ga.ones, LIMIT + 1, np.uint8))
    assert isinstance(task.exception(), ga.OutOfMemoryError)


def test_four_times_the_memory_limit_streamed_and_persisted(client):
    x = uniform(2 * LIMIT, chunks=CHUNK)
    assert x.nbytes == 4 * LIMIT * len(client.nthreads())
    expected = (x.to_backend("numpy").astype(float) ** 2).sum().compute().astype(np.float32)
    assert_close((x * x).sum().compute(), expected)
    held = x.persist()
    wait(held)
    assert_close((held * held).sum().compute(), expected)
    squares = (held * held).persist()  # Now from chunks that have been to the host twice.
    wait(squares)
    assert_close(squares.sum().compute(), expected)
    assert LIMIT // 2 < max(peaks_of(client)) <= LIMIT


def test_a_killed_worker_comes_back_with_its_device_and_the_result_is_right(client):
    x = uniform(16_000, chunks=1000)
    expected = np.square(in_numpy(x), dtype=float).sum().astype(np.float32)
    x = x.persist()
    wait(x)
    specs = specs_of(client)
    victim = max(holdings := client.has_what(), key=lambda address: len(holdings[address]))
    process = psutil.Process(client.run(os.getpid, workers=[victim])[victim])

    def square_after_the_kill(chunk):
        assert Event("killed").wait(120)
        return chunk * chunk

    total = client.compute(x.map_blocks(square_after_the_kill, meta=x._meta).sum())
    wait_until(lambda: client.processing()[victim])
    process.kill()
    Event("killed").set()
    assert_close(total.result(120), expected)

    wait_until(lambda: len(set(client.nthreads()) - {victim}) == 2)
    assert specs_of(client) == specs


def test_the_plugin_serves_an_existing_cluster_and_later_workers():
    specs = two_specs()
    cluster = LocalCluster(n_workers=1, threads_per_worker=2, **QUIET)
    with cluster, Client(cluster, set_as_default=False) as client:
        with pytest.raises(ga.NoDeviceError, match="no such card"):
            client.register_plugin(DevicePlugin("no such card"))
        with pytest.raises(ga.NoDeviceError):
            client.submit(ga.ones, 3).result()
        client.register_plugin(DevicePlugin(specs))
        cluster.scale(2)
        client.wait_for_workers(2)
        assert sorted(specs_of(client).values()) == sorted(specs)


@pytest.mark.parametrize(
    ("places", "alive", "preferred", "expected"),
    [
        ({}, "", 0, 0),
        ({}, "", 4, 1),
        ({"a": 0}, "", 0, 1),  # `a` is still starting.
        ({"a": 0, "b": 1, "c": 2}, "ac", 0, 1),  # That of one that has gone.
        ({"a": 0, "me": 2}, "", 0, 2),  # Its own again.
        ({"a": 0, "me": 0}, "a", 0, 1),  # Unless that was taken meanwhile.
        ({"a": 0, "b": 1, "c": 2, "d": 0}, "abcd", 0, 1),  # More workers than devices.
    ],
)
def test_the_choice_among_three_devices(places, alive, preferred, expected):
    assert choose_place(places, set(alive), "me", 3, preferred) == expected


def test_the_default_is_every_gpu_of_the_best_kind(install, monkeypatch):
    install([records.POCL_3], [records.UHD_630], [records.RADEON_ROCM], [records.H100])
    assert _default_specs() == ["nvidia", "amd"]
    monkeypatch.setenv("GPUARR_DEVICE", "uhd")
    assert _default_specs() == ["intel"]
    install([records.POCL_3], [records.EPYC_INTEL])
    assert _default_specs() == ["intel"]


def test_bad_arguments_are_refused_before_anything_starts():
    with pytest.raises(ga.NoDeviceError, match="no such card"):
        local_cluster(["no such card"])
    with pytest.raises(ValueError, match="devices is empty"):
        local_cluster([])
    with pytest.raises(ValueError, match="not a memory limit"):
        local_cluster(device_memory_limit="plenty")
    with pytest.raises(ValueError, match="a process for each"):
        local_cluster(processes=False)
    forking = dask.config.set({"distributed.worker.multiprocessing-method": "fork"})
    with forking, pytest.raises(ValueError, match="spawn"):
        local_cluster()
