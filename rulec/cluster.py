"""A Dask cluster as an executor. Dask is an optional extra."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from importlib import metadata
from typing import Any, TypeVar

from rulec.diagnostics import problem
from rulec.parallel import WideExecutor

T = TypeVar("T")

_SECONDS_TO_CONNECT = 5


@contextlib.contextmanager
def cluster(address: str) -> Iterator[WideExecutor]:
    """Dask gives the work of a worker that dies to another."""
    try:
        import distributed
    except ImportError:
        raise problem(
            "Dask is not installed.", hint='Run `pip install "rulec[cluster]"`.'
        ) from None
    try:
        client: Any = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        hint = "Start one with `dask scheduler`, and give the address that it prints."
        raise problem(f"No Dask scheduler answers at `{address}`.", hint=hint) from None
    with client:
        _check_workers(client, address)
        try:
            yield _Cluster(client)
        except (CancelledError, distributed.KilledWorker) as error:
            message = f"The cluster at `{address}` has lost some of the work: {error}"
            raise problem(message, hint="The same seed gives the same games again.") from None


class _Cluster(WideExecutor):
    def __init__(self, client: Any) -> None:
        self._executor, self.width = (
            client.get_executor(pure=False),
            sum(client.nthreads().values()),
        )

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """Dask would take the arguments apart, to look for tasks of its own in them."""
        future: Future[T] = self._executor.submit(functools.partial(fn, *args, **kwargs))
        return future


def _check_workers(client: Any, address: str) -> None:
    own, versions = (
        metadata.version("rulec"),
        client.run(metadata.version, "rulec", on_error="return"),
    )
    if not versions:
        hint = (
            f"Start one on each machine with `dask worker {address} --nworkers auto --nthreads 1`."
        )
        raise problem(f"The cluster at `{address}` has no workers.", hint=hint)
    if other := next((worker for worker, each in versions.items() if each != own), None):
        raise problem(
            f"The worker at `{other}` does not have rulec {own}.", hint="Install it there."
        )
