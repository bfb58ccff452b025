"""Writing a file so that a full disk, an error or a kill leaves the old one whole."""

from __future__ import annotations

import contextlib
import os
import stat
from typing import TYPE_CHECKING

from kr.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    """Write beside the file, then put the new one in its place. A link is followed."""
    from pathlib import Path

    name = os.fspath(path)
    try:
        target = Path(os.path.realpath(name))
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {name}: it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {name}: it is read-only")
        _replace(target, text.encode())
    except FileNotFoundError:
        raise InputError(f"cannot write {name}: there is no folder {Path(name).parent}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {name}: {cause}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
