"""Runs checks in a child process, which a driver may crash or hang without harm to the report."""

from __future__ import annotations

import contextlib
import faulthandler
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

import gpuarr as ga

from .catalogue import Check
from .outcome import Outcome, run_check

_MOST_HANGS = 3
"""After so many in a row, the device is taken for dead."""
_SECONDS_TO_START = 120
_SECONDS_TO_END = 5


def run_checks(checks: Iterable[Check], spec: str | None, timeout: float) -> Generator[Outcome]:
    """The outcome of each check. It runs when its outcome is asked for."""
    worker, hangs = None, 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            for number, check in enumerate(checks):
                if hangs == _MOST_HANGS:
                    yield Outcome("NOT RUN", "the device keeps hanging")
                    continue
                worker = worker or _Worker(spec, Path(folder, f"{number}.log"))
                outcome = worker.run(check, timeout)
                hangs = hangs + 1 if outcome.status == "HANG" else 0
                if outcome.status in ("ERROR", "CRASH", "HANG"):  # The context may be lost.
                    worker.stop()
                    worker = None
                yield outcome
        finally:
            if worker:
                worker.stop()


class _Worker:
    def __init__(self, spec: str | None, log: Path) -> None:
        log.touch()
        self._log = log.open(encoding="utf-8", errors="replace")
        spawning = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawning.Pipe()
        self._process = spawning.Process(target=_serve, args=(theirs, spec, log), daemon=True)
        self._process.start()
        theirs.close()
        self._is_busy = False

    def run(self, check: Check, timeout: float) -> Outcome:
        self._is_busy = True
        try:
            self._pipe.send((check, timeout))
            self._receive(_SECONDS_TO_START)  # A new process's start is no part of the timeout.
            outcome: Outcome = self._receive(timeout)
            self._is_busy = False
        except TimeoutError as error:
            outcome = Outcome("HANG", str(error))
        except (EOFError, OSError):
            self._process.join(_SECONDS_TO_END)
            outcome = Outcome("CRASH", _cause_of_death(self._process.exitcode))
        printed = self._log.read()
        if outcome.passes:
            return outcome
        return outcome._replace(details=f"{outcome.details}\n{printed}".strip())

    def _receive(self, seconds: float) -> Any:
        if not self._pipe.poll(seconds):
            raise TimeoutError(f"no answer in {seconds:g} s")
        return self._pipe.recv()

    def stop(self) -> None:
        self._pipe.close()
        if not self._is_busy:  # It ends by itself, and removes its temporary files.
            self._process.join(_SECONDS_TO_END)
        self._process.kill()
        self._process.join(_SECONDS_TO_END)
        self._log.close()


def _cause_of_death(status: int | None) -> str:
    with contextlib.suppress(ValueError):
        return signal.Signals(-(status or 0)).name
    return f"exit status {status}"


def _serve(pipe: Any, spec: str | None, log: Path) -> None:
    """The child's work."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    with log.open("ab") as file:  # Drivers print from C.
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    faulthandler.enable(all_threads=False)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with ga.device(spec), contextlib.suppress(EOFError):
        while True:
            check, timeout = pipe.recv()
            faulthandler.dump_traceback_later(0.8 * timeout)  # Shows where a check hangs.
            pipe.send("starting")
            pipe.send(run_check(check))
            faulthandler.cancel_dump_traceback_later()


def _end_with_parent() -> None:
    """A hung check must not hold the device after the command has been killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
