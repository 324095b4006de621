"""scikit-learn's PCA against the same on NumPy, and Dask against a plain loop over its chunks.

Run `python benchmarks/clients.py`, or name the parts: `pca`, `dask`.
"""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads it when it is imported.

import statistics
import sys
import time

import dask.array as da
import numpy as np
from distributed import Client, wait
from harness import check, header, on_nvidia, row

import gpuarr as ga
from gpuarr.dask import local_cluster

SAMPLES, FEATURES, COMPONENTS = 1_000_000, 256, 16
CHUNKS, CHUNK_LENGTH = 16, 2**26  # 256 MiB of float32 each.
WITHIN = 1 / 1.5


def median_seconds(work, runs=5):
    """`work` returns a host value, so it has finished. The first call builds the kernels."""
    result, times = work(), []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def pca():
    import sklearn
    from sklearn.decomposition import PCA

    def fit(data):
        return np.asarray(PCA(COMPONENTS).fit(data).explained_variance_)

    def fit_transform(data):
        return np.asarray(PCA(COMPONENTS).fit_transform(data)[-100:])

    header(f"scikit-learn's PCA of {SAMPLES:,} x {FEATURES} float32, resident")
    # Well separated variances, so that the components are well defined.
    scales = (0.9 ** np.arange(FEATURES) + 0.01).astype(np.float32)
    x = ga.random.default_rng(0).standard_normal((SAMPLES, FEATURES), np.float32) * scales
    on_host = x.to_numpy()
    for work in (fit, fit_transform):
        with sklearn.config_context(array_api_dispatch=True):
            ours, result = median_seconds(lambda work=work: work(x))
        theirs, expected = median_seconds(lambda work=work: work(on_host), runs=3)
        check(result, expected, 1e-3)
        row(work.__name__, ours, "NumPy", theirs, 10 if on_nvidia() else None)


def expression(x, **options):
    return (np.sin(x) ** 2 + np.sqrt(x) * x).sum(**options)


def generate(number):
    return ga.random.default_rng(number).random(CHUNK_LENGTH, np.float32)


def generate_on_host(number):
    return generate(number).to_numpy()


def plain_loop(chunks):
    return float(sum(expression(chunk) for chunk in chunks))


def as_dask_array(make, meta):
    return da.map_blocks(
        lambda block_id: make(block_id[0]), chunks=((CHUNK_LENGTH,) * CHUNKS,), meta=meta
    )


def time_plain_loops():
    """Only one copy of the data exists at a time, here and on the worker."""
    loops = {"generated": median_seconds(lambda: plain_loop(map(generate, range(CHUNKS))))}
    chunks = [generate(number) for number in range(CHUNKS)]
    ga.evaluate(*chunks).wait()
    loops["resident"] = median_seconds(lambda: plain_loop(chunks))
    for number in range(CHUNKS):
        chunks[number] = chunks[number].to_numpy()
    loops["on the host"] = median_seconds(lambda: plain_loop(map(ga.asarray, chunks)), runs=3)
    # The first chunk stands for all: NumPy would take longer than everything else here.
    check(expression(ga.asarray(chunks[0])), expression(chunks[0].astype(float)), 1e-5)
    ga.current_device().release_pool()
    return loops


def dask_with_one_worker():
    def compare(name, x, where="a worker process", split_every=None, **options):
        ours, result = median_seconds(
            lambda: float(expression(x, split_every=split_every).compute(**options))
        )
        theirs, expected = loops[name]
        check(result, expected, 1e-5)
        row(f"{where}, chunks {name}", ours, "plain loop", theirs, WITHIN)

    header(f"Dask, one worker: sin(x)**2 + sqrt(x)*x summed over {CHUNKS} chunks of 256 MiB")
    loops = time_plain_loops()
    generated = as_dask_array(generate, ga.empty(0, np.float32))
    here = {"scheduler": "synchronous"}
    compare("generated", generated, "this process", **here)
    x = generated.persist(**here)
    ga.synchronize()
    compare("resident", x, "this process", **here)
    del x
    ga.current_device().release_pool()

    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    cluster = local_cluster(ga.current_device(), memory_limit=0, **quiet)
    with cluster, Client(cluster) as client:
        compare("generated", generated)

        wait(x := generated.persist())
        compare("resident", x)
        compare("resident", x, f"a worker, split_every={CHUNKS}", split_every=CHUNKS)
        client.cancel(x)
        client.run(lambda: ga.current_device().release_pool())

        wait(x := as_dask_array(generate_on_host, np.empty(0, np.float32)).persist())
        compare("on the host", x.to_backend("gpuarr"))

        # What Dask alone costs: the same graph, over NumPy chunks of one element.
        wait(x := da.from_array(np.ones(CHUNKS), chunks=1).persist())
        floor, _ = median_seconds(lambda: expression(x).compute())
        print(f"\nDask takes {floor * 1e3:.0f} ms for this graph with next to no data.")


if __name__ == "__main__":
    parts = {"pca": pca, "dask": dask_with_one_worker}
    if unknown := set(sys.argv[1:]) - set(parts):
        raise SystemExit(f"No part is called {', '.join(unknown)}. Choose from pca and dask.")
    for name in sys.argv[1:] or parts:
        parts[name]()
