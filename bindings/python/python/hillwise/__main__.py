"""The `hillwise` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the program on the command line's arguments, and return its exit status."""
    # Python's handler only sets a flag, which nothing would look at until the program had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(["hillwise", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
