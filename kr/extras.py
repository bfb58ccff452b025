"""Saying that an extra is missing, with a command that installs it in this very environment."""

from __future__ import annotations

import json
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from kr.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_PROJECT = "thinkaloud"
_HOME = Path(__file__).parent.parent


def require_extra(extra: str, module: str, feature: str) -> None:
    """Refuse `feature` unless `module`, which the extra brings, can be imported."""
    if find_spec(module) is None:
        raise InputError(missing_extra(extra, feature))


def missing_extra(extra: str, feature: str) -> str:
    from importlib.metadata import distributions

    installer = [sys.executable, "-m", "pip", "install"]
    # No index has the project, so its bare name would find nothing, or a stranger's package.
    wanted = ["--editable", f"{_HOME}[{extra}]"]
    for installed in distributions(name=_PROJECT, path=[str(_HOME)]):
        wanted = _origin(installed, extra) or _requirements(installed, extra)
    for installed in distributions(name=_PROJECT):
        if (installed.read_text("INSTALLER") or "").strip() == "uv":
            installer = ["uv", "pip", "install", "--python", sys.executable]
    command = " ".join(map(shell_word, installer + wanted))
    return f"{feature} needs the extra `{extra}`; install it with\n    {command}"


def _origin(installed: Distribution, extra: str) -> list[str]:
    """The folder, wheel or repository that the installer noted, if it is still there."""
    from urllib.request import url2pathname

    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if version := origin.get("vcs_info"):
        # The pip that comes with Python 3.11 takes no URL without a host.
        url = url.replace("file:///", "file://localhost/")
        url = f"{version['vcs']}+{url}@{version['commit_id']}"
    elif url.startswith("file://"):
        path = Path(url2pathname(url.removeprefix("file://")))
        return [f"{path}[{extra}]"] if path.exists() else []
    return [f"{_PROJECT}[{extra}] @ {url}"] if url else []


def _requirements(installed: Distribution, extra: str) -> list[str]:
    marked = (each.partition(";") for each in installed.requires or ())
    return [name.strip() for name, _, marker in marked if re.search(f"['\"]{extra}['\"]", marker)]


def shell_word(word: str) -> str:
    """The word as this machine's shell needs it typed."""
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"'
    return shlex.quote(word)
