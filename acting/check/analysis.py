"""All the checks, run over a program."""

from __future__ import annotations

from acting.check.findings import Finding, Given
from acting.check.names import Names
from acting.check.program import Rehearsal
from acting.check.rules import Rules
from acting.check.variables import variable_findings

_NOTHING = Given()


def check(program: Rehearsal, given: Given = _NOTHING) -> list[Finding]:
    """The likely mistakes in a program, by file and line, and at most one at any place."""
    findings: dict[tuple[str, int, int], Finding] = {
        finding.place[:3]: finding for finding in program.refusals
    }
    given = given.with_names(program.vouched_for)
    for usage in program.lives:
        for finding in (
            *variable_findings(usage.sites),
            *usage.findings,
            *Names(usage, given).findings(),
            *Rules(usage.sites, usage.built_in).findings(),
        ):
            findings.setdefault(finding.place[:3], finding)
    return [findings[place] for place in sorted(findings)]
