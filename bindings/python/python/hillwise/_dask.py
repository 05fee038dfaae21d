"""An experiment on a Dask cluster.

Its inputs travel as a worker plugin. The scheduler keeps that, and gives it once to each worker, even to one
that joins or restarts later. So no worker is the only one to hold them, and a task is just two numbers.
"""

import contextlib
import threading
import uuid
from typing import Any

from distributed import Client, Future, Reschedule, WorkerPlugin, as_completed, get_worker

from . import _native
from ._errors import Error, InputError

TASKS_A_THREAD = 16
MOST_TRIALS_A_TASK = 2048
# A cluster that is still starting may have few threads, or none.
LEAST_THREADS = 4
MOST_REGISTRATIONS = 3


class Inputs(WorkerPlugin):
    """The snapshot of a study and, on a worker, all that has been prepared from it."""

    def __init__(self, snapshot: bytes) -> None:
        self.snapshot = snapshot
        self.resident: _native.Resident | None = None
        self.is_stopped = False

    def setup(self, worker: Any) -> None:
        self.lock = threading.Lock()

    def teardown(self, worker: Any) -> None:
        self.is_stopped = True
        if self.resident is not None:
            self.resident.stop()

    def trials(self, first: int, end: int) -> bytes:
        # In a task's thread, since the worker's own must stay free to answer the scheduler.
        with self.lock:
            if self.resident is None:
                self.resident, self.snapshot = _native.Resident(self.snapshot), b""
        try:
            trials = b"" if self.is_stopped else self.resident.trials(first, end)
        except Error:
            if not self.is_stopped:
                raise
        if self.is_stopped:
            # The worker is closing, and has cut these trials or their preparation short. Another must run them.
            raise Reschedule
        return trials


def run_trials(plugin: str, first: int, end: int) -> bytes:
    inputs = get_worker().plugins.get(plugin)
    if not isinstance(inputs, Inputs):
        # A worker drops its plugins as it closes.
        raise Reschedule
    return inputs.trials(first, end)


def run_on(client: Client, study: _native.Study, shard: str) -> _native.Results:
    if client.asynchronous:
        raise InputError("the client is asynchronous. Give one that is not.")
    first, end = study.span(shard)
    threads = max(sum(client.nthreads().values()), LEAST_THREADS)
    size = min(max((end - first) // (TASKS_A_THREAD * threads), 1), MOST_TRIALS_A_TASK)
    name = f"hillwise-{uuid.uuid4().hex}"
    places: dict[Future[bytes], int] = {}
    parts: dict[int, bytes] = {}
    try:
        _register(client, Inputs(*study.__getnewargs__()), name)
        for place, at in enumerate(range(first, end, size)):
            # In order, so that each worker is done with a terrain before it prepares the next.
            task = client.submit(
                run_trials, name, at, min(at + size, end), key=(name, place), priority=-place
            )
            places[task] = place
        for task in as_completed(places):
            parts[places.pop(task)] = task.result()
            task.release()
    finally:
        # The cluster may be gone, and whatever has been raised says more than this would.
        with contextlib.suppress(Exception):
            client.cancel(list(places))
            client.unregister_worker_plugin(name)
    return study.join([parts[place] for place in sorted(parts)])


def _register(client: Client, inputs: Inputs, name: str) -> None:
    """Registers the inputs with the workers, retrying since that fails if one is lost just then."""
    for _ in range(MOST_REGISTRATIONS - 1):
        with contextlib.suppress(OSError):
            client.register_plugin(inputs, name=name)
            return
    client.register_plugin(inputs, name=name)
