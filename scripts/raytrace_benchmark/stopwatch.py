"""python3 -I -S stopwatch.py REPORT PROGRAM [ARGUMENT]... writes "seconds CPU-seconds peak-KiB status" there.

Linux starts a child's peak memory at its parent's. The benchmark holds models and results, so it leaves
the starting to this bare interpreter, of which a child inherits a few megabytes.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
start = time.perf_counter()
child = os.fork()
if child == 0:
    os.execv(command[0], command)
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - start
with open(report, "w") as file:  # noqa: PTH123 (pathlib would add to the inherited memory)
    print(
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss,
        os.waitstatus_to_exitcode(status),
        file=file,
    )
