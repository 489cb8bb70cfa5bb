"""Long work in a process of its own, so that it never holds up a game."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from rulec.diagnostics import Diagnostic, RulecError
from rulec.parallel import Settings, start_worker

Work = Callable[..., Iterator[tuple[str, object]]]
"""Takes a `Progress` and then its own arguments. It yields each result, by name, once it has it."""


class Stage(NamedTuple):
    name: str
    done: int
    total: int


class Job:
    """`results` fills as the work goes on. `key` stands for all that they depend on."""

    def __init__(self, key: object, work: Work, *arguments: object) -> None:
        self.key = key
        self.results: dict[str, Any] = {"stage": Stage("Starting", 0, 1)}
        self.is_done = False
        # A fork would copy the server's threads' locks, and the game's open file.
        context = multiprocessing.get_context("spawn")
        reader, writer = context.Pipe(duplex=False)
        # Unpickling rules compiles them, so it waits until the process knows of the cache.
        given = writer, Settings.current(), pickle.dumps((work, arguments))
        self._process = context.Process(target=_run, args=given, daemon=True)
        self._process.start()
        writer.close()
        self._collector = threading.Thread(target=self._collect, args=[reader], daemon=True)
        self._collector.start()

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        return tuple(self.results.get("problems", ()))

    def wait(self) -> None:
        self._collector.join()

    def stop(self) -> None:
        self._process.kill()

    def _collect(self, reader: Connection) -> None:
        with reader:
            try:
                while message := reader.recv():
                    self.results[message[0]] = message[1]
            except (EOFError, OSError):
                hint = "Load this page again. The terminal may say more."
                self.results["problems"] = [Diagnostic("This work was cut short.", hint=hint)]
                self.key = None
        self._process.join()
        self.is_done = True


class Jobs:
    """At most one of each sort runs, and its results are kept until they are out of date."""

    def __init__(self) -> None:
        self._latest: dict[Work, Job] = {}

    def of(self, key: object, work: Work, *arguments: object) -> Job:
        job = self._latest.get(work)
        if job is None or job.key not in (key, None):
            if job:
                job.stop()
            job = self._latest[work] = Job(key, work, *arguments)
        return job

    def latest(self, work: Work) -> Job | None:
        return self._latest.get(work)

    def forget_failures(self) -> None:
        self._latest = {work: job for work, job in self._latest.items() if job.key is not None}


def _run(writer: Connection, settings: Settings, call: bytes) -> None:
    start_worker(settings)
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        work, arguments = pickle.loads(call)
        for result in work(lambda *stage: writer.send(("stage", Stage(*stage))), *arguments):
            writer.send(result)
    except RulecError as error:
        writer.send(("problems", error.diagnostics))
    writer.send(None)
