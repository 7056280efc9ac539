"""Starts the web studio. It takes the flags of `deercast serve`."""

import sys

from deercast.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "serve")
    main()
