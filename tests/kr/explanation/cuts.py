"""What it is for a short form to be a cut of the full proof."""

from kr.explanation.short import LINES


def assert_is_a_cut(explanation):
    """Each belief in the short form is a step of the proof, and a ground of the belief above it."""
    steps = {step["formula"]: step for step in explanation.proof}
    formulas = [step["formula"] for step in explanation.proof]
    spelled_out = []

    def check(line, above):
        if line.formula is not None:
            assert line.formula in steps, explanation.short
            if above is not None:
                grounds = [formulas[each] for each in above["premises"] + above["rules"]]
                assert line.formula in grounds, explanation.short
            above = steps[line.formula]
            spelled_out.extend([line.formula] * bool(line.under))
        elif above is not None and line.kind == "rule" and line.margin:
            rules = [explanation.proof[each] for each in above["rules"]]
            assert line.margin.endswith(tuple(f":{rule['line']}" for rule in rules))
        for child in line.under:
            check(child, above)

    for line in explanation.lines:
        check(line, None)
    assert len(set(spelled_out)) == len(spelled_out), explanation.short
    assert bool(explanation.proof) == any(line.formula for line in explanation.lines)


def fits(explanation):
    return len(explanation.short.splitlines()) <= LINES
