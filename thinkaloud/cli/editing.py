"""The commands for editors: `fmt` and `lsp`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from kr.errors import ThinkaloudError
from kr.extras import require_extra
from kr.limits import Limits
from thinkaloud.cli.options import LimitOption, limits_from
from thinkaloud.cli.programs import programs_in
from thinkaloud.views.output import Output

# A file is checked again at each key, so the server takes less than a run does.
_EDITOR_LIMITS = ["file_bytes=5000000"]


def fmt(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Programs or folders; - for the standard input."),
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
    limit: LimitOption = None,
) -> None:
    """Lay programs out in the usual style.

    Comments, line breaks and meaning are kept. A file with a syntax error is left as it is.

    \b
    Example: thinkaloud fmt --check agents/
    """
    output, limits = Output(as_json=False), limits_from(limit)
    files = [*dict.fromkeys(file for path in paths for file in programs_in(path))]
    changed = failed = 0
    for file in files:
        try:
            changed += _format(file, check, limits, output)
        except ThinkaloudError as error:
            output.error(error)
            failed += 1
    if Path("-") not in files:
        counts = {
            "would be reformatted" if check else "reformatted": changed,
            "already formatted": len(files) - changed - failed,
            "left because of errors": failed,
        }
        output.line(", ".join(f"{count} {what}" for what, count in counts.items() if count))
    raise typer.Exit(2 if failed else int(check and changed > 0))


def _format(file: Path, check: bool, limits: Limits, output: Output) -> bool:
    """Whether the layout changes."""
    from kr.files import write_atomically
    from kr.syntax import decode, read_text
    from thinkaloud.editing.formatting import formatted

    if file == Path("-"):
        text = decode(sys.stdin.buffer.read(limits.file_bytes + 1), "<stdin>", tidy=False)
        result = formatted(text, "<stdin>", limits)
        sys.stdout.buffer.write(b"" if check else result.encode())
        return result != text
    text = read_text(file, limits, tidy=False)
    if (result := formatted(text, str(file), limits)) == text:
        return False
    if check:
        output.line(f"would reformat {file}")
        return True
    data = file.read_bytes() if file.is_file() else b""
    mark = "\ufeff" * (json.detect_encoding(data) != "utf-8")
    write_atomically(file, mark + result.removeprefix(mark))
    was_utf8 = data.removesuffix(b"\x1a").endswith(text.encode())
    output.line(f"reformatted {file}" + ", and saved it as UTF-8" * (not was_utf8))
    return True


def lsp(
    limit: LimitOption = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve an editor, by the Language Server Protocol.

    The editor starts this, and speaks to it on the standard input and output.
    """
    require_extra("lsp", "pygls", "the language server")
    from thinkaloud.lsp.features import serve

    serve(limits_from([*_EDITOR_LIMITS, *(limit or ())]))
