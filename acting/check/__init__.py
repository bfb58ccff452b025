"""Finding likely mistakes in a program without running it.

>>> program = Rehearsal.from_text("Owl(hoot).\\nall(x)(owl(x) => Hunts(x)).")
>>> [finding.message for finding in check(program)]
['owl is tested, but nothing can make it true; did you mean Owl?']
"""

from acting.check.analysis import check as check
from acting.check.findings import Finding as Finding
from acting.check.findings import Given as Given
from acting.check.program import Rehearsal as Rehearsal
from acting.statements.loader import is_network as is_network
