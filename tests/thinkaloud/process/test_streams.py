"""The standard streams. Off Windows, its faults are had from files that behave in the same way."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import ROOT
from thinkaloud import launch
from thinkaloud.process import streams

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="imitates Windows with Linux")


@needs_linux
def test_an_invalid_argument_is_a_closed_pipe():
    # An event counter refuses a short write with EINVAL, as a closed pipe of Windows does.
    with open(os.eventfd(0), "w") as counter:
        stream = streams.as_on_posix(counter)
        stream.write("a")
        with pytest.raises(BrokenPipeError):
            stream.close()


@needs_linux
@pytest.mark.parametrize("mode", ["r", "w"])
def test_a_device_that_is_no_console_is_no_terminal(mode):
    ours, theirs = os.openpty()
    with open(ours), open(theirs, mode) as device:
        assert device.isatty() and not streams.as_on_posix(device).isatty()


@pytest.mark.parametrize(("chosen", "written"), [("", b"Zo\xc3\xab"), ("cp1252", b"Zo\xeb")])
def test_a_file_gets_utf_8_unless_the_user_chose_otherwise(folder, monkeypatch, chosen, written):
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    with open("out", "w", encoding="cp1252") as file, streams.as_on_posix(file) as stream:
        stream.write("Zoë")
    assert Path("out").read_bytes() == written


@pytest.mark.parametrize("stream", [None, io.StringIO(), io.TextIOWrapper(io.BytesIO())])
def test_any_other_stream_is_left_alone(stream):
    assert streams.as_on_posix(stream) is stream


@pytest.mark.parametrize("name", ["*.snlog", "?.snlog", "~/a.snlog", "%HOME%/a.snlog"])
def test_a_name_to_expand_is_left_to_typer(command, monkeypatch, name):
    heard = []
    monkeypatch.setattr(launch, "run_files", lambda *_: pytest.fail("went round typer"))
    monkeypatch.setattr("thinkaloud.cli.app", lambda **_: sys.exit(heard.append(sys.argv[2])))
    command(f"run {name}")
    assert heard == [name]


def test_the_repl_ends_quietly_with_no_input_at_all():
    done = subprocess.run(
        [sys.executable, "-m", "thinkaloud"],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
