"""Reading files as people save them: any common encoding, line ending or word processor."""

from __future__ import annotations

import codecs
import os
import re
import unicodedata

from kr.errors import InputError, LimitError
from kr.limits import Limits, how_to_raise

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "rich text", b"PK\x03\x04": "a Word file or archive"}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096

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


def read_text(path: str | os.PathLike[str], limits: Limits | None = None) -> str:
    """The tidied text of a user's file."""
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
    return decode(bytes(data), name)


def decode(data: bytes, name: str = "<bytes>") -> str:
    """The tidied text of these bytes. `name` says in an error where they came from."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}; save it as plain text")
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else _decode_narrow(data)
    except UnicodeDecodeError as error:
        damage = f"or damaged {encoding.upper()}: {error.reason}" if encoding else "not text"
        raise InputError(f"{name} is a binary file, {damage}") from None
    text = text.removesuffix("\x1a")  # The end-of-file mark of DOS.
    if "\0" in text or len(_CONTROL.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) / 20:
        raise InputError(f"{name} is a binary file, not text")
    return normalise(text)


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


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:_SAMPLE:2], data[1:_SAMPLE:2]
    if odd.count(0) > len(odd) / 2 > even.count(0) * 4:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0) * 4:
        return "utf-16-be"
    return None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Line by line, since a file that two editors have touched may hold both encodings.
        return "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252")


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
