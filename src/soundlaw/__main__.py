import sys

from soundlaw.cli import main

sys.exit(main())
