"""The `thinkaloud` command."""

import os
import sys


def main() -> None:
    # `python -m` puts the current folder first, where a user's own `domains` would hide ours.
    here, home = os.getcwd(), os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if sys.path and sys.path[0] in ("", here) and here != home:
        sys.path.append(sys.path.pop(0))

    from thinkaloud.launch import start

    start()


if __name__ == "__main__":
    main()
