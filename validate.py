"""`python validate.py [PATH...]` is `soundlaw validate [PATH...]`."""

import sys

from soundlaw.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "validate")
    sys.exit(main())
