"""The `thinkaloud` command. Until Ctrl-C is caught, it imports only what Python has loaded."""

import os
import sys


def main() -> None:
    try:
        # `python -m` puts the current folder first, where a user's own `domains` would hide ours.
        here, home = os.getcwd(), os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        if sys.path and sys.path[0] in ("", here) and here != home:
            sys.path.append(sys.path.pop(0))

        from thinkaloud.process.signals import quiet_interrupts

        with quiet_interrupts():
            from thinkaloud.process.collector import tune_collector

            tune_collector(skip_last=sys.argv[1:2] == ["run"])
            from thinkaloud.launch import start

            start()
    except KeyboardInterrupt:
        sys.exit(130)  # exits.INTERRUPTED, which may not have been imported yet


if __name__ == "__main__":
    main()
