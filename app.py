"""Calls the command line."""

# ruff: noqa: E402
import os
import signal

# The imports take a second, and Ctrl-C in the midst of them would print a traceback.
_ON_CTRL_C = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
# NumPy's matrices here are small, and its spare threads would spin on cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from assistant.cli.main import main

__all__ = ["main"]

signal.signal(signal.SIGINT, _ON_CTRL_C)

if __name__ == "__main__":
    main()
