"""The command that a missing extra names, for each way in which the project can be installed."""

import json
import shlex
import sys

import pytest

from kr import extras
from kr.errors import InputError

PIP = [sys.executable, "-m", "pip", "install"]
METADATA = """Name: thinkaloud
Version: 0.1.0
Requires-Dist: lark<2,>=1.2
Requires-Dist: matplotlib>=3.7; extra == 'plot'
Requires-Dist: pandas; extra == 'plots'
"""


def split(command):
    return [word.strip('"') for word in shlex.split(command, posix=sys.platform != "win32")]


@pytest.fixture
def named(tmp_path, monkeypatch):
    """The words of the command, after an installer has left these notes."""
    monkeypatch.setattr(extras, "_HOME", tmp_path)

    def words(origin=None, installer="pip"):
        notes = tmp_path / "thinkaloud-0.1.0.dist-info"
        notes.mkdir()
        (notes / "METADATA").write_text(METADATA)
        (notes / "INSTALLER").write_text(installer)
        if origin:
            (notes / "direct_url.json").write_text(json.dumps(origin))
        # The real installation may be by another installer.
        elsewhere = [each for each in sys.path if not each.endswith("-packages")]
        monkeypatch.setattr(sys, "path", [str(tmp_path), *elsewhere])
        return split(extras.missing_extra("plot", "--plot").splitlines()[1])

    return words


def test_a_clone_names_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "_HOME", tmp_path)
    extras.require_extra("plot", "json", "--plot")
    with pytest.raises(InputError) as refusal:
        extras.require_extra("plot", "no_such_module", "--plot")
    heading, command = str(refusal.value).splitlines()
    assert heading == "--plot needs the extra `plot`; install it with"
    assert split(command)[-2:] == ["--editable", f"{tmp_path}[plot]"]


def test_a_wheel_is_named_by_its_path(named, tmp_path):
    wheel = tmp_path / "Zoë's downloads.whl"
    wheel.touch()
    assert named({"url": wheel.as_uri(), "archive_info": {}}) == [*PIP, f"{wheel}[plot]"]


def test_a_repository_is_named_at_the_commit_that_is_installed(named):
    origin = {"url": "https://example.org/t.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    assert named(origin) == [*PIP, "thinkaloud[plot] @ git+https://example.org/t.git@abc"]


@pytest.mark.parametrize("origin", [None, {"url": "file:///gone/t.whl", "archive_info": {}}])
def test_with_its_source_gone_the_extra_is_spelled_out(named, origin):
    assert named(origin) == [*PIP, "matplotlib>=3.7"]


def test_an_environment_of_uv_has_no_pip(named):
    assert named(installer="uv\n")[:5] == ["uv", "pip", "install", "--python", sys.executable]
