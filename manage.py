#!/usr/bin/env python
from specr.cli import main

if __name__ == "__main__":
    main()
