"""NPBench's programs with only their import changed, against CuPy on NVIDIA, or else NumPy.

    git clone https://github.com/spcl/npbench && git -C npbench checkout f2d7f27
    python benchmarks/npbench.py npbench [PROGRAM ...]

Each program has a process of its own. Several prepare their inputs and NumPy's results at once, but
only one at a time is timed.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import statistics
import time
import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from harness import header, row
from npbench_case import Case, Runner
from peers import PEER, peer

import gpuarr as ga

Result = dict[str, Any]

AT_PRESET_S = {
    *("adi", "channel_flow", "cholesky", "crc16", "durbin", "gramschmidt", "lu", "ludcmp"),
    *("nussinov", "scattering_self_energies", "seidel_2d", "spmv", "symm", "syr2k", "syrk", "trmm"),
}
"""At preset L these take CuPy over 4 s."""
CHAOTIC = {"mandelbrot1"}
"""Their last bits grow, so they are checked at preset S."""
SLOW_TO_PREPARE = ("azimint_naive", "k3mm", "k2mm", "doitgen", "gemm", "cholesky2")
"""They start first, so that the run does not end by waiting for them."""


def measure(name: str, result: Result, options: argparse.Namespace, parent: Connection) -> None:
    """Fill in `result`. The device is used only between asking for the turn and passing it on."""
    checked = case = Case(options.path, name, result["preset"])
    if options.check:
        checked = Case(options.path, name, "S") if name in CHAOTIC else case
        checked.compute_expected()
    needs_peer = options.peer and "theirs" not in result
    ga.empty(1, "int8").to_numpy()  # Opens the device.
    if needs_peer:
        peer.empty(1)
    parent.send("ready")
    parent.recv()

    if needs_peer:
        try:
            result["theirs"] = peer_seconds(case)
        except Exception as error:
            result["peer_error"] = f"{type(error).__name__}: {error}"
        parent.send(result)  # It is kept even if gpuarr's run is stopped.
    runner = Runner(case, ga)
    first = ga.profile() if options.profile else None
    result["first"] = runner.call(first)
    runner.call()  # A small expression is compiled when it comes for the second time.
    result["ours"] = runner.seconds()
    if first is not None:
        runner.call(later := ga.profile())
        result["profile"] = {
            "builds in the first call": first.builds,
            **{
                each: getattr(later, each)
                for each in ("launches", "builds", "uploads", "downloads")
            },
        }
        result["table"] = str(later) if options.tables else ""
    if checked is not case:
        runner = Runner(checked, ga)
        runner.call()
    results = runner.results() if options.check else []
    del runner
    ga.current_device().release_pool()
    parent.send("finished")
    if options.check and (fault := checked.fault(results)):
        result["error"] = fault


def peer_seconds(case: Case) -> float:
    runner = Runner(case, peer)
    runner.call()
    seconds = runner.seconds()
    del runner
    if PEER == "CuPy":
        peer.get_default_memory_pool().free_all_blocks()
    return seconds


def work(name: str, result: Result, options: argparse.Namespace, parent: Connection) -> None:
    try:
        measure(name, result, options, parent)
    except Exception as error:
        if options.profile:
            traceback.print_exc()
        result["error"] = f"{type(error).__name__}: {error}"
    parent.send(result | {"is_done": True})


@dataclass
class Worker:
    name: str
    process: Any
    result: Result
    deadline: float
    state: str = "preparing"
    """Then "ready", "timing" and "finished"."""


def run_all(waiting: dict[str, Result], options: argparse.Namespace) -> Any:
    """Yield the name and result of each program as it ends, whether or not it failed."""
    spawn = multiprocessing.get_context("spawn")
    workers: dict[Any, Worker] = {}
    while waiting or workers:
        while waiting and len(workers) < options.workers:
            name = next(iter(waiting))
            result, (pipe, childs_end) = waiting.pop(name), spawn.Pipe()
            arguments = name, result, options, childs_end
            process = spawn.Process(target=work, args=arguments, daemon=True)
            process.start()
            childs_end.close()
            workers[pipe] = Worker(name, process, result, time.monotonic() + 5 * options.timeout)
        ready = [pipe for pipe, each in workers.items() if each.state == "ready"]
        if ready and all(each.state != "timing" for each in workers.values()):
            workers[ready[0]].state = "timing"
            workers[ready[0]].deadline = time.monotonic() + options.timeout
            ready[0].send("go")
        wait(list(workers), timeout=0.5)
        for pipe, worker in list(workers.items()):
            if has_ended(worker, pipe, options.timeout):
                worker.process.kill()
                del workers[pipe]
                yield worker.name, worker.result


def has_ended(worker: Worker, pipe: Connection, timeout: float) -> bool:
    try:
        while pipe.poll():
            message = pipe.recv()
            worker.deadline = time.monotonic() + timeout
            if isinstance(message, str):
                worker.state = message
            else:
                worker.result = message
                if message.pop("is_done", False):
                    return True
    except (EOFError, OSError):
        worker.process.join(5)
        worker.result["error"] = f"its process ended with code {worker.process.exitcode}"
        return True
    if worker.state != "ready" and time.monotonic() > worker.deadline:
        worker.result["error"] = f"stopped at the time limit, while {worker.state}"
        return True
    return False


def show(name: str, result: Result) -> None:
    title = f"{name} ({result['preset']})"
    if "error" in result:
        print(f"| {title} | FAILED: {result['error'].splitlines()[0][:200]} | | | | |", flush=True)
    elif "theirs" in result:
        row(title, result["ours"], result["peer"], result["theirs"])
    else:
        why = result.get("peer_error", "")[:200]
        print(f"| {title} | {result['ours'] * 1e3:,.2f} ms | {why} | | | |", flush=True)
    if "profile" in result:
        counts = ", ".join(f"{count:,} {what}" for what, count in result["profile"].items())
        print(f"|   {counts} | first call: {result['first']:.2f} s | | | | |", flush=True)
        if result["table"]:
            print(result["table"], flush=True)


def summarise(results: dict[str, Result]) -> None:
    failed = sorted(name for name, each in results.items() if "error" in each)
    ratios = {
        name: each["theirs"] / each["ours"]
        for name, each in results.items()
        if name not in failed and "theirs" in each
    }
    if ratios:
        mean = statistics.geometric_mean(ratios.values())
        worst = ", ".join(
            f"{name} {ratios[name]:.2f}" for name in sorted(ratios, key=ratios.get)[:5]
        )
        print(f"\nGeometric mean of {len(ratios)}: {mean:.2f}. The worst: {worst}.")
    if failed:
        raise SystemExit(f"{len(failed)} of {len(results)} failed: {', '.join(failed)}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("path", type=Path, help="an NPBench checkout, or a file that --save wrote, to print it")
    add("programs", nargs="*", help="by default, all")
    add("--preset", choices=["S", "M", "L", "paper"], help="by default L, and S for slow loops")
    add("--profile", action="store_true", help="count the launches, builds and transfers of a call")
    add("--tables", action="store_true", help="--profile, with a row for each source line")
    add("--no-check", dest="check", action="store_false", help="skip NumPy's results")
    add("--no-peer", dest="peer", action="store_false", help="time only gpuarr")
    add("--peer-times", type=Path, metavar="JSON", help="reuse the peer's times, and add new ones")
    add("--save", type=Path, metavar="JSON", help="keep the results, as they come")
    add("--timeout", type=float, default=60, help="seconds for one library's calls of one program")
    add("--workers", type=int, help="programs under way at once; 1 keeps the machine quiet")
    options = parser.parse_intermixed_args()
    options.profile |= options.tables
    if options.path.is_file():
        return options
    known = sorted(each.stem for each in (options.path / "bench_info").glob("*.json"))
    if not known:
        parser.error(f"{options.path} is not an NPBench checkout: it has no bench_info/*.json")
    if unknown := set(options.programs) - set(known):
        parser.error(f"no program {', '.join(sorted(unknown))}. There are: {', '.join(known)}")
    options.programs = sorted(options.programs or known, key=lambda n: n not in SLOW_TO_PREPARE)
    if options.workers is None:  # On a CPU device, preparing would slow what is being timed.
        is_cpu = ga.current_device().kind == "CPU"
        options.workers = 1 if is_cpu else max(1, min(10, (os.cpu_count() or 1) - 4))
    return options


def main() -> None:
    options = parse_options()
    if options.path.is_file():
        saved = json.loads(options.path.read_text())
        header("NPBench", saved["device"])
        for name, result in sorted(saved["results"].items()):
            show(name, result)
        summarise(saved["results"])
        return
    if options.workers > 1 and PEER != "NumPy":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "2")
    has_times = options.peer_times and options.peer_times.exists()
    peer_times = json.loads(options.peer_times.read_text()) if has_times else {}
    waiting, results = {}, {}
    for name in options.programs:
        preset = options.preset or ("S" if name in AT_PRESET_S else "L")
        waiting[name] = {"preset": preset, "peer": PEER}
        if (key := f"{PEER} {name} {preset}") in peer_times:
            waiting[name]["theirs"] = peer_times[key]
    header("NPBench" if options.check else "NPBench, not checked")
    for name, result in run_all(waiting, options):
        results[name] = result
        show(name, result)
        if options.peer_times and "theirs" in result:
            peer_times[f"{PEER} {name} {result['preset']}"] = result["theirs"]
            options.peer_times.write_text(json.dumps(peer_times, indent=1, sort_keys=True))
        if options.save:
            saved = {"device": ga.current_device().name, "results": results}
            options.save.write_text(json.dumps(saved, indent=1))
    summarise(results)


if __name__ == "__main__":
    main()
