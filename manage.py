#!/usr/bin/env python3
"""The same commands as the `postpoll` console script."""

from postpoll.console import main

if __name__ == "__main__":
    main()
