"""Files as people save them, and the cache of the parser's tables."""

import os
import pickle
import sys
import unicodedata
from unittest.mock import patch

import pytest

from kr.errors import InputError, LimitError
from kr.limits import Limits
from kr.syntax import decode, read_text
from kr.syntax.lalr import parse
from kr.syntax.tables import load_or_build

CLEAN = 'Finds(Zoë, "the first flag"). ; café\nperform say("it\'s here")\n'


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-32")),
        *(CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be")),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", "\u00a0").encode("cp1252"),
        CLEAN.replace("fi", "\ufb01").replace("fl", "\ufb02").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN.replace('")', "\u201d)").replace('"', "\u201c").replace("'", "\u2019").encode(),
        CLEAN.encode() + b"\x1a",
    ],
)
def test_a_file_reads_as_its_clean_twin(data):
    assert decode(data, "f") == CLEAN


def test_curly_quotes_inside_a_plain_string_are_kept():
    text = 'say("she said \u201cit\u2019s me\u201d")'
    assert decode(text.encode(), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("text", ["", "P", "P.", "é", "Zoë\n", "P(€).", "; „Gruß“", "«é\xa0»"])
def test_the_shortest_files_are_not_guessed_at(text, encoding, caplog):
    assert decode(text.encode(encoding), "f") == text.replace("\xa0", " ")
    assert not caplog.records


def test_two_encodings_in_one_file():
    assert decode("Zoë\n".encode() + "Zoë\n".encode("cp1252"), "f") == "Zoë\nZoë\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(range(256)), "binary"),
        (b"\x7fELF\2\1\1\0\0\0\0", "binary"),
        (b"%PDF-1.7", "PDF"),
        (b"{\\rtf1 P(a).}", "plain text"),
        ("P(a).".encode("utf-16")[:-1], "UTF-16"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data, "f")


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "owls.snlog").write_text("Owl(hoot).")
    assert read_text(tmp_path / "owls.snlog", Limits(file_bytes=10)) == "Owl(hoot)."
    with pytest.raises(LimitError, match="file_bytes"):
        read_text(tmp_path / "owls.snlog", Limits(file_bytes=9))
    with pytest.raises(InputError, match=r"did you mean .*owls\.snlog"):
        read_text(tmp_path / "owls")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


class Tripwire:
    """Unpickling this makes a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def is_parser(table):
    tree = parse(table, "term", ["TILDE", "NAME"], "~a", lambda *node: node)
    return tree == ("term", [("negated", ["~", ("name", ["a"])])])


def test_tables_are_cached_and_a_damaged_cache_is_replaced(tmp_path):
    load_or_build(str(tmp_path))
    (cached,) = tmp_path.iterdir()
    with patch("kr.syntax.tables.tabulate", side_effect=AssertionError):
        assert is_parser(load_or_build(str(tmp_path)))
    cached.write_bytes(cached.read_bytes()[:100])
    assert is_parser(load_or_build(str(tmp_path)))
    assert cached.stat().st_size > 100


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission bits")
def test_a_cache_that_others_could_write_is_not_loaded(tmp_path):
    load_or_build(str(tmp_path))
    (cached,) = tmp_path.iterdir()
    cached.write_bytes(pickle.dumps(Tripwire(tmp_path / "ran")))
    tmp_path.chmod(0o777)
    assert is_parser(load_or_build(str(tmp_path)))
    assert not (tmp_path / "ran").exists()


def test_no_cache_is_needed(tmp_path):
    (tmp_path / "file").touch()
    assert is_parser(load_or_build(str(tmp_path / "file" / "cache")))
