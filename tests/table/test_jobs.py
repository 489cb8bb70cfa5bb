from rulec import cache
from rulec.table.desk.jobs import Job


class Remembered:
    """Like compiled rules, it is worked out again as it is unpickled."""

    def __reduce__(self):
        return cache.cached, ("a job's argument", int)


def test_a_job_has_the_cache_while_it_reads_its_arguments():
    cache.cached("a job's argument", lambda: 42)
    job = Job("key", echo, Remembered())
    job.wait()
    assert job.results["argument"] == 42


def echo(progress, argument):
    yield "argument", argument
