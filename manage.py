#!/usr/bin/env python
from podium.cli import main

if __name__ == "__main__":
    main()
