"""What the command does to its own process: Ctrl-C as it starts, and the garbage collector."""

import pytest

# Runs `python -m thinkaloud`, and presses Ctrl-C in one of three ways as a module is imported.
PRESS = """
import runpy, signal, sys, time

def plainly():
    signal.raise_signal(signal.SIGINT)

def in_an_extension():
    try:
        plainly()
    except KeyboardInterrupt:
        pass
    raise ImportError("initialization failed")

def in_a_finalizer():
    type("Doomed", (), {"__del__": lambda self: plainly()})()
    for _ in range(3000):
        time.sleep(0.01)

class Finder:
    def find_spec(self, name, *_):
        if name == module:
            globals()[press]()

module, press = sys.argv.pop(1), sys.argv.pop(1)
sys.meta_path.insert(0, Finder())
runpy.run_module("thinkaloud", run_name="__main__")
"""


@pytest.mark.parametrize(
    "case",
    [
        "thinkaloud.process.signals plainly --version",
        "kr.errors plainly run a.snlog",
        "fractions in_a_finalizer run a.snlog",
        "typer plainly --help",
        "numpy in_an_extension wumpus",
        "acting.mind plainly repl",
        "thinkaloud.evaluation.games plainly evaluate",
    ],
)
def test_ctrl_c_during_an_import_ends_the_command_quietly(spawn, case):
    child = spawn(case, python=("-c", PRESS))
    assert (child.communicate(timeout=60)[1], child.returncode) == ("", 130)


def test_a_mind_starts_without_the_libraries_that_are_slow_to_import(spawn):
    program = "import sys, acting.mind; print({'lark', 'clingo', 'numpy'} & {*sys.modules})"
    assert spawn("", python=("-c", program)).communicate(timeout=60)[0] == "set()\n"


def test_a_small_program_loads_neither_the_grammar_nor_the_slower_standard_modules(spawn, tmp_path):
    file = tmp_path / "owls.snlog"
    file.write_text(
        'all(x)(Owl(x) => Hunts(x)).\ngloss Owl(x) "{x} is an owl"\n'
        "all(x)(whendo(Hunts(x), say(x))).\nperform believe(Owl(hoot))\nwhy Hunts(hoot)\n"
    )
    slow = {"kr.syntax.scanner", "dataclasses", "inspect", "json", "pathlib"}
    program = (
        "import sys; before = {*sys.modules}; from thinkaloud.views.running import *; "
        f"run_files([{str(file)!r}], False, 0, Limits()); print({slow} & {{*sys.modules}} - before)"
    )
    output = spawn("", python=("-c", program)).communicate(timeout=60)[0]
    assert "hoot is an owl" in output
    assert output.endswith("set()\n")


def test_the_tuned_collector_still_collects(spawn):
    program = """
import gc
from thinkaloud.process.collector import tune_collector
tune_collector()
for _ in range(1_000_000):
    cycle = []
    cycle.append(cycle)
print(gc.collect())
"""
    assert int(spawn("", python=("-c", program)).communicate(timeout=60)[0]) < 250_000


def test_the_tuned_collector_waits_only_while_it_finds_nothing(spawn):
    program = """
import gc
from thinkaloud.process.collector import tune_collector
tune_collector()
kept = [[] for _ in range(100_000)]
patient = gc.get_threshold()[0]
for _ in range(400_000):
    cycle = []
    cycle.append(cycle)
print(patient, gc.get_threshold()[0])
"""
    assert spawn("", python=("-c", program)).communicate(timeout=60)[0] == "250000 50000\n"


def test_the_tuned_collector_can_be_run_in_vain_any_number_of_times(spawn):
    program = """
import gc
from thinkaloud.process.collector import tune_collector
tune_collector()
for _ in range(20):
    gc.collect(0)
"""
    assert not any(spawn("", python=("-c", program)).communicate(timeout=60))
