"""Runs rulec, and kills it at one point of its first entry's write to a game file."""

import os
import sys

from rulec.cli import main
from rulec.storage.journal import Journal

POINTS = "before", "halfway", "unsynced", "unanswered"

if __name__ == "__main__":
    point, usual = sys.argv.pop(1), Journal._write

    def write(self, file, data):
        if b'"enter"' not in data:
            return usual(self, file, data)
        file.seek(0, os.SEEK_END)
        file.write({"before": b"", "halfway": data[: len(data) // 2]}.get(point, data))
        if point == "unanswered":
            os.fsync(file.fileno())
        os._exit(9)

    Journal._write = write
    main()
