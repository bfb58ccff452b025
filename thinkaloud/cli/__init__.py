"""The command line. A command imports what is heavy only when it runs."""

from __future__ import annotations

from typing import Annotated

import typer

from thinkaloud import __version__
from thinkaloud.cli import (
    check,
    editing,
    evaluate,
    new,
    plan,
    play,
    programs,
    released,
    repl,
    replay,
    worlds,
)

EXAMPLES = """\
\b
Examples:
  thinkaloud play tiger                 watch an agent play, and hear why
  thinkaloud                            open the REPL
  thinkaloud new garden                 start a world of your own
  thinkaloud run owls.snlog             run a program
  thinkaloud test examples/             check every `expect` under a folder
"""

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=EXAMPLES,
)
app.command()(play.play)
app.command(short_help="Score an agent over many games, or compare two.")(evaluate.evaluate)
app.command()(worlds.worlds)
app.command()(new.new)
app.command()(plan.plan)
app.command()(repl.repl)
app.command()(replay.replay)
app.command()(programs.run)
app.command()(programs.test)
app.command()(check.check)
app.command()(editing.fmt)
app.command()(editing.lsp)
app.command("compile")(programs.compile_files)
released.add_commands(app)


@app.callback(invoke_without_command=True)
def _main(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Agents that reason in logic, act on what they believe, and say why."""
    if version:
        print(f"thinkaloud {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        repl.repl()
