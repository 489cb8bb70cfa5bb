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
