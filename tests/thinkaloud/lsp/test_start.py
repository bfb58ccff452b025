import sys

import pytest
from lsprotocol import types

from kr.syntax.nodes import Position
from thinkaloud.editing.buffers import Buffer
from thinkaloud.lsp.documents import Documents


def test_a_missing_extra_names_its_install_command(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, _, err = command("lsp")
    assert status == 2
    assert "pip install" in err and "[lsp]" in err


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_positions_are_in_the_units_that_were_agreed(encoding, units):
    documents, buffer = Documents(), Buffer("p.\r\r\n🦉é x")
    documents.encoding = encoding
    theirs, ours = types.Position(2, units), Position(2, 4)
    assert documents.position(buffer, theirs) == ours
    assert documents.range(buffer, ours, ours).start == theirs
