"""Runs a command and writes its CPU seconds and peak kilobytes to a file: `python -S usage.py FILE COMMAND...`.

A child's peak memory starts at its parent's, so the parent has to be as small as this one.
"""

import os
import sys

_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1), file=file)
sys.exit(os.waitstatus_to_exitcode(status))
