"""The `proofcheck` command, and `python -m proofcheck`."""

import sys

_INTERRUPTED = 130  # as `cli.console.Status` has it, which may not be imported yet


def main() -> int:
    try:
        from proofcheck.cli import main as run

        return run()
    except KeyboardInterrupt:
        return _INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
