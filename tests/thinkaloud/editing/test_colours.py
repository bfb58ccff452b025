"""Pygments and TextMate colour the words that the tables have."""

import json
import tomllib
from pkgutil import resolve_name

import pytest
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, String

from acting.driver import FORMS
from kr.syntax import COMMANDS, KEYWORDS
from tests import ROOT
from thinkaloud.editing.textmate import grammar

EXTENSION = ROOT / "editors" / "vscode"


@pytest.fixture(scope="module")
def lexer():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return resolve_name(project["entry-points"]["pygments.lexers"]["snlog"])(stripnl=False)


def kinds(lexer, text):
    return {piece: kind for kind, piece in lexer.get_tokens(text)}


def test_the_shipped_grammar_has_the_words_of_the_tables():
    file = EXTENSION / "snlog.tmLanguage.json"
    advice = f"run: python -m thinkaloud.editing.textmate > {file}"
    assert json.loads(file.read_text(encoding="utf-8")) == json.loads(grammar()), advice


def test_the_extension_has_the_files_that_it_names():
    contributed = json.loads((EXTENSION / "package.json").read_bytes())["contributes"]
    (language,), (named,) = contributed["languages"], contributed["grammars"]
    assert json.loads((EXTENSION / language["configuration"]).read_bytes())["comments"]
    assert json.loads((EXTENSION / named["path"]).read_bytes())["scopeName"] == named["scopeName"]


def test_every_form_command_and_keyword_has_its_colour(lexer):
    assert {kinds(lexer, f"{name}(a)")[name] for name in FORMS} == {Name.Builtin}
    assert {kinds(lexer, f"p.  {word} a")[word] for word in COMMANDS} == {Keyword}
    assert {kinds(lexer, f"{word}{{a}}")[word] for word in KEYWORDS} == {Operator.Word}


def test_words_are_coloured_by_where_they_stand(lexer):
    expected = {
        "load": Name.Function,
        "snsequence/2": Name.Builtin,
        "say": Name,
        "all-clear": Name,
        "?x": Name.Variable,
        "2=>": Operator,
        "-1.5": Number,
        "3-d": Name,
        "from": Name,
        '"a;\\""': String.Double,
        "; and": Comment.Single,
        "mod": Operator.Word,
    }
    found = kinds(
        lexer, 'load(say, all-clear, from) 2=> snsequence/2(?x mod -1.5, 3-d, "a;\\""). ; and'
    )
    assert {piece: found[piece] for piece in expected} == expected


def test_no_text_is_lost(lexer):
    text = (ROOT / "tests" / "sneps" / "blocks.snlog").read_text(encoding="utf-8") + '\n "🦉\x0c\n'
    pieces = list(lexer.get_tokens(text))
    assert "".join(piece for _, piece in pieces) == text
    assert Error not in dict(pieces)
