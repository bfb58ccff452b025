"""Reading files as people save them: any common encoding, line ending or word processor."""

from __future__ import annotations

import os
import re
import unicodedata
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE

from kr.errors import InputError, LimitError
from kr.limits import Limits, how_to_raise

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"PK\x03\x04": "a Word file, workbook or archive",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096
_MARKS_ALONE = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_LE, BOM_UTF32_BE)

_SPACES = (0xA0, 0x202F, 0x205F, *range(0x2000, 0x200B))
_INVISIBLE = (0xAD, 0x200B, 0x2060, 0xFEFF)
_LIGATURES = range(0xFB00, 0xFB07)
_PLAIN = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys((0x85, 0x2028, 0x2029), "\n"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES},
}
_STRAIGHT = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0x201E: '"'}
_CURLY = "\u201c\u201d\u201e"
_STRING_OR_COMMENT = (
    rf'("(?:[^"\\\n]|\\.)*"|;.*)|["{_CURLY}](?:[^"{_CURLY}\\\n]|\\.)*(?:["{_CURLY}]|\\?$)'
)


def read_text(path: str | os.PathLike[str], limits: Limits | None = None, tidy: bool = True) -> str:
    """The text of a user's file, normalised if `tidy`."""
    name, most = os.fspath(path), (limits or Limits()).file_bytes
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder, not a file")
    data = bytearray()
    try:
        with open(name, "rb") as file:
            while len(data) <= most and (block := file.read(1 << 20)):
                data += block
    except FileNotFoundError:
        raise InputError(f"there is no file {name}{_similar_file(name)}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {cause}") from None
    if len(data) > most:
        raise LimitError(f"{name} is larger than {most:,} bytes; {how_to_raise('file_bytes')}")
    return decode(bytes(data), name, tidy)


def decode(data: bytes, name: str = "<bytes>", tidy: bool = True) -> str:
    """The text of these bytes. `name` says in an error where they came from."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}; save it as plain text")
    encoding = _encoding_of(data)
    wide = not encoding.startswith("utf-8")
    # Line by line where that can be done, since two editors may have left two encodings.
    parts = [data] if wide or data.isascii() else data.splitlines(True)
    text = "".join(_text_of(part, encoding) for part in parts)
    text = text.removesuffix("\x1a")  # The end-of-file mark of DOS.
    if "\0" in text or len(_CONTROL.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) / 20:
        damage = f"or damaged {encoding.upper()}" if wide else "not text"
        raise InputError(f"{name} is a binary file, {damage}")
    return normalise(text) if tidy else text


def normalise(text: str) -> str:
    """Undo what editors and PDFs do to text. Curly quotes inside a plain string are kept."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    if any(mark in text for mark in _CURLY):
        text = re.sub(
            _STRING_OR_COMMENT, lambda m: m[1] or m[0].translate(_STRAIGHT), text, flags=re.M
        )
    return text


def _encoding_of(data: bytes) -> str:
    if data.isascii() and 0 not in data[:4]:
        return "utf-8"
    from json import detect_encoding

    return detect_encoding(data)


def _text_of(data: bytes, encoding: str) -> str:
    """What is in none of the encodings comes back as a NUL, the mark of a binary file."""
    # Most programs are ASCII, and start sooner without the library, which warns of an empty text.
    if encoding.startswith("utf-8") and data.isascii():
        return data.decode()
    if data in _MARKS_ALONE:
        return ""
    from bs4 import UnicodeDammit

    # Latin-1 fits any bytes, which keeps the library from guessing.
    read = UnicodeDammit(data, user_encodings=[encoding, "cp1252", "latin-1"])
    return "\0" if read.original_encoding == "latin-1" else read.unicode_markup or ""


def _similar_file(name: str) -> str:
    from difflib import get_close_matches

    folder, wanted = os.path.split(name)
    try:
        present = sorted(os.listdir(folder or "."))
    except OSError:
        return ""
    close = [entry for entry in present if entry.startswith(f"{wanted}.")]
    close += get_close_matches(wanted, present, n=1, cutoff=0.85)
    return f"; did you mean {os.path.join(folder, close[0])}?" if close else ""
