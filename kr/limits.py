"""The bounds past which work is refused instead of attempted."""

from __future__ import annotations

from kr.records import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """Each bound is set well above real use; `--limit NAME=VALUE` changes one."""

    file_bytes: int = 64_000_000
    nesting: int = 100
    term_depth: int = 100
    built_terms: int = 10_000
    instances: int = 1_000_000
    candidates: int = 200_000
    solver_seconds: float = 240.0
    chance_cases: int = 200_000
    acts: int = 1_000_000
    act_depth: int = 10_000
    cave_rooms: int = 65_536
    answers: int = 1_000_000
    solver_conflicts: int = 500_000
    default_conflicts: int = 5_000
    plan_states: int = 1_000_000
    possible_starts: int = 2_000
    table_facts: int = 1_000_000
    condition_depth: int = 250_000
    condition_entries: int = 2_000_000


USUAL_LIMITS = Limits()


def how_to_raise(name: str) -> str:
    """The closing words of a refusal."""
    return f"raise it with --limit {name}=N"
