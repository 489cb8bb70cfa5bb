"""Spreads calls over an executor, keeping their order and a bounded number in flight."""

from __future__ import annotations

import contextlib
import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import NamedTuple, TypeVar

from rulec import cache

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Is told what is being done, how much of it is done, and of how much."""


class Settings(NamedTuple):
    """What a forked process inherits, and a spawned one has to be told."""

    cache_folder: Path | None
    collection_thresholds: tuple[int, ...]

    @classmethod
    def current(cls) -> Settings:
        return cls(cache.folder, gc.get_threshold())


class WideExecutor(Executor):
    """One that can do `width` things at once, whatever this machine can."""

    width: int


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def pool(jobs: int | None) -> Iterator[Executor | None]:
    """Processes for `jobs`, or for every core. One job needs none."""
    if (jobs := jobs or cores()) == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    executor = ProcessPoolExecutor(jobs, initializer=start_worker, initargs=(Settings.current(),))
    try:
        yield executor
    except KeyboardInterrupt:
        import multiprocessing

        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def in_order(
    executor: Executor | None, work: Callable[..., T], calls: Iterable[tuple[object, ...]]
) -> Generator[T]:
    """Unlike `Executor.map`, it takes endless `calls` and holds few results at a time."""
    if executor is None:
        yield from (work(*arguments) for arguments in calls)
        return
    window = 2 * (executor.width if isinstance(executor, WideExecutor) else cores())
    pending: deque[Future[T]] = deque()
    # What is left is not cancelled: Python 3.11.2 can then hang at shutdown (CPython gh-94440).
    for arguments in calls:
        pending.append(executor.submit(work, *arguments))
        if len(pending) >= window:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def start_worker(settings: Settings) -> None:
    """Ctrl-C is for the parent to report, once. A parent that is killed takes its workers along."""
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    cache.folder = settings.cache_folder
    gc.set_threshold(*settings.collection_thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
