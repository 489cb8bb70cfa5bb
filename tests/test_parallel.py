import select
import subprocess
import sys

import pytest

BUSY = """
import time
from rulec import parallel
with parallel.pool(2) as executor:
    executor.submit(int).result()
    naps = [executor.submit(time.sleep, 120) for _ in range(2)]
    print("started", flush=True)
    naps[0].result()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="waits on a pipe")
def test_workers_end_when_their_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", BUSY], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.kill()
        # The workers hold the pipe open for as long as they live.
        assert select.select([parent.stdout], [], [], 60)[0]
        assert parent.stdout.read() == b""


ABANDONING = """
import itertools, time
from rulec import parallel
parallel.cores = lambda: 4
for _ in range(10):
    with parallel.pool(2) as executor:
        naps = parallel.in_order(executor, time.sleep, itertools.repeat((0.01,)))
        next(naps)
        naps.close()
"""


def test_a_pool_shuts_down_after_its_results_are_abandoned():
    assert subprocess.run([sys.executable, "-c", ABANDONING], timeout=60).returncode == 0


SPAWNING = """
import multiprocessing, pathlib, sys
from rulec import cache, parallel
multiprocessing.set_start_method("spawn")
cache.folder = pathlib.Path(sys.argv[1])
cache.cached("answer", lambda: 42)
with parallel.pool(2) as executor:
    print(executor.submit(cache.cached, "answer", int).result())
"""


def test_a_spawned_worker_finds_what_its_parent_cached(tmp_path):
    assert subprocess.check_output([sys.executable, "-c", SPAWNING, tmp_path], text=True) == "42\n"
