"""A MkDocs hook that makes a site of pages that are written to be read on a forge.

The README is the home page. Whatever else a page links to is brought in: a program or a folder as
a page, and any other file as it is. A link to nothing is left for MkDocs to report.
"""

import posixpath
import re
from pathlib import Path
from typing import ClassVar

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer, bygroups, using
from pygments.token import Generic, Text

from thinkaloud.editing.lexer import SnlogLexer

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = {".snlog": "snlog", ".json": "json", ".py": "python", ".lark": "text", ".pddl": "lisp"}
UNSEARCHED = "---\nsearch: {exclude: true}\n---\n"
# Code is matched too, so that what looks like a link in it is passed over.
LINK = re.compile(r"^```.*?^```|`[^`\n]*`|(?<=\]\()(?P<path>[^)#:\s]+)(?=[)#])", re.M | re.S)


class SessionLexer(RegexLexer):
    """Sets what is typed apart from what is printed."""

    tokens: ClassVar = {
        "root": [
            (r"(\$ )(.*\n)", bygroups(Generic.Prompt, Text)),
            (r"([a-z]+> | +\.\.\. )(.*\n)", bygroups(Generic.Prompt, using(SnlogLexer))),
            (r".*\n", Generic.Output),
        ]
    }


def session(source: str, *_: object, **__: object) -> str:
    return highlight(source, SessionLexer(), HtmlFormatter(wrapcode=True))


def on_config(config: MkDocsConfig) -> None:
    console = {"name": "console", "class": "console", "format": session}
    config.mdx_configs["pymdownx.superfences"] = {"custom_fences": [console]}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    waiting = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for source in waiting:
        if is_page(source):
            text, linked = relinked(for_mkdocs(markdown_of(source)), source)
            waiting += [each for each in linked if each not in waiting]
            file = File.generated(config, address(source), content=text)
        else:
            file = File.generated(config, address(source), abs_src_path=str(source))
        if file.src_uri in files.src_uris:
            files.remove(file)
        files.append(file)
    return files


def is_page(source: Path) -> bool:
    return source.is_dir() or source.suffix in (".md", *LANGUAGES)


def address(source: Path) -> str:
    name = source.relative_to(ROOT).as_posix()
    if name == "README.md":
        return "index.md"
    if is_page(source) and source.suffix != ".md":
        return f"repository/{name}.md"
    return name.removeprefix("docs/") if name.startswith("docs/") else f"repository/{name}"


def markdown_of(source: Path) -> str:
    if source.suffix == ".md":
        return source.read_text(encoding="utf-8")
    if source.is_dir():
        names = sorted(each.name for each in source.glob("[!._]*"))
        body = "\n".join(f"- [{name}]({source.name}/{name})" for name in names)
    else:
        body = f"```{LANGUAGES[source.suffix]}\n{source.read_text(encoding='utf-8').rstrip()}\n```"
    return f"{UNSEARCHED}# {source.relative_to(ROOT).as_posix()}\n\n{body}\n"


def for_mkdocs(text: str) -> str:
    """A file's name on a fence becomes its title, and `|` needs no escape in a table's code."""
    text = text.replace("```console terminal", "```console")
    text = re.sub(r"(?m)^(```\w+) (\S+)$", r'\1 title="\2"', text)
    return re.sub(r"`[^`\n]*`", lambda code: code[0].replace(r"\|", "|"), text)


def relinked(text: str, source: Path) -> tuple[str, list[Path]]:
    linked = []

    def moved(link: re.Match[str]) -> str:
        if not link["path"] or not (target := (source.parent / link["path"]).resolve()).exists():
            return link[0]
        linked.append(target)
        return posixpath.relpath(address(target), posixpath.dirname(address(source)) or ".")

    return LINK.sub(moved, text), linked
