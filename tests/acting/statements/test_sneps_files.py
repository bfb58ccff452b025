"""Dialogues, listings, Lisp acts and `wffN` names, as SNePS files have them."""

import pytest

from tests.acting.running import held, printed, reloaded
from thinkaloud import ContradictionError, InputError, Mind, ParseError, Warned

MOLES = "all(x)(Mole(x) => Digs(x)).\nMole(mo).\n"


def warnings(program, mind=None):
    mind, heard = mind or Mind(), []
    mind.subscribe(heard.append, Warned)
    mind.tell(program)
    return heard


@pytest.mark.parametrize("replies", ["a", "a\n1", "r\nd\n2\nq\nn", "C", "r d 1 q no"])
@pytest.mark.parametrize(
    "clash",
    ["~Digs(mo).", "~Digs(mo)!", "~Digs(mo).\nDigs(?x)?", "perform believe(~Digs(mo))"],
)
@pytest.mark.parametrize("modes", ["", "br-mode auto\nbr-tie-mode manual\n"])
def test_replies_are_skipped_and_the_order_decides(modes, clash, replies):
    (warning,) = warnings(f"{modes}{MOLES}{clash}\n{replies}\nexpect ~Digs(mo) and ~Mole(mo)")
    assert f"`{' '.join(replies.split())}` is skipped" in warning.message


def test_the_stated_order_decides_each_dialogue():
    program = "set-order explicit\n" + "".join(
        f"P({n}). ~P({n}).\nlist-wffs\nIsLessEntrenched(~P({n}), P({n})).\na\nexpect P({n})\n"
        for n in range(20)
    )
    assert len(warnings(program)) == 20


def test_a_conflict_after_the_last_reply_is_an_error_again():
    with pytest.raises(ContradictionError):
        Mind("p. ~p.\na\ns. ~s.")


def test_with_no_conflict_a_lone_letter_lacks_its_full_stop():
    with pytest.raises(ParseError, match="a full stop is missing") as caught:
        Mind("~p. p or q.\nq\nq?")
    assert caught.value.place.line == 2


@pytest.mark.parametrize("display", ["normal", "expert"])
@pytest.mark.parametrize(
    "listing",
    [
        *("list-asserted-wffs", "list-asserted-wffs default-defaultct", "beliefs-about mo"),
        *("list-wffs", "list-terms", "describe-terms", "wff2", "describe-context"),
        *("list-contexts", "show", "trace inference\nuntrace"),
    ],
)
def test_no_listing_settles_a_waiting_conflict(listing, display):
    mind = Mind(f"br-mode auto\nset-order explicit\n{display}\n{MOLES}~Digs(mo).")
    before = held(mind)
    assert not any("I give up" in line for line in printed(mind, listing))
    assert held(mind) == before
    mind.tell("IsLessEntrenched(~Digs(mo), {wff1, wff2}).\nexpect Digs(mo)")


def test_a_listing_says_that_a_conflict_waits():
    *lines, note = printed(Mind("br-mode auto\nP(f(a)). ~P(f(a))."), "list-wffs")
    assert lines == ["wff2!: P(f(a))", "wff3!: ~P(f(a))"]
    assert "conflict" in note


def test_what_counts_as_a_proposition_is_the_same_in_a_copy():
    mind = Mind("Old(f(a)). Says(g, Shut(b)). Says(g, ?p) => ?p.\nperform disbelieve(wff2)")
    lines = printed(mind, "list-wffs")
    assert lines == ["wff2: Old(f(a))", "wff3!: Shut(b)", "wff4!: Says(g, Shut(b))"]
    assert printed(mind.copy(), "list-wffs") == lines


@pytest.mark.parametrize(
    ("attachment", "act", "line"),
    [
        ("say my-say", 'say("Good", night, 2)', "Good night 2"),
        ("say say", "say(good, night)", "good night"),
        ("remark note", "remark(good, night)", "good night"),
        ("try try-fn", "try(door)", "try(door)"),
        ("fail fail", "fail(exam)", "fail(exam)"),
        ("first serve", "first(ann)", "ann goes first"),
        ("speak say", "speak(good, night)", "goodnight"),
        ("snsequence my-sequence", "snsequence(say(a))", "a"),
    ],
)
def test_a_files_own_lisp_takes_the_word(attachment, act, line, tmp_path):
    mind = Mind(f'gloss first(x) "{{x}} goes first"\n^(attach-primaction {attachment})')
    assert printed(mind, f"perform {act}") == [line]
    assert printed(reloaded(mind, tmp_path), f"perform {act}") == [line]


@pytest.mark.parametrize(
    "before",
    [
        MOLES + "Mole(al)!",
        MOLES + "Digs(?x)?",
        MOLES + "activate Digs(mo)",
        "xor{P(a), P(b)}. P(a)!",
        "P({a, b}). ask P(?x)",
        "P(a). Q(a). P(?x) and Q(?x)?",
        "P(a).\nperform withall(?x, P(?x), believe(Q(?x)))",
        'P(a).\n^(tell "Q(b).")',
    ],
)
def test_a_name_given_after_inference_draws_a_warning(before):
    mind = Mind(f"{before}\nLate(z).")
    name = printed(mind, "list-terms Late(?x)")[0].partition("!")[0]
    (warning,) = warnings(f"Early(wff1).\nNoted({name}).", mind)
    assert f"{name} is taken for Late(z)" in warning.message
    assert warning.place.line == 2


@pytest.mark.parametrize(
    "program",
    [
        MOLES + "Late(z). Noted(wff3).",
        MOLES + "Mole(al)! Noted({wff1, wff2, wff3}).",
        "P(a)! P(?x)? Late(z). Noted(wff2).",
        "P(a) => Q(a). P(a)! Late(z). Noted(wff4).",
        MOLES + "Digs(?x)?\nclearkb\nP(a). P(b). P(c). Noted(wff3).",
    ],
)
def test_no_warning_where_the_numbers_cannot_have_parted(program):
    assert warnings(program) == []


def test_inference_that_is_undone_parts_nothing():
    mind = Mind(MOLES)
    with pytest.raises(InputError, match=r"no wff9 yet.*derives"):
        mind.tell("Digs(?x)? wff9.")
    assert warnings("Late(z). Noted(wff3).", mind) == []


def test_the_repl_says_where_a_doubtful_name_stands(pipe):
    result = pipe(MOLES + "Digs(mo)?\nLate(z).\nNoted(wff4).")
    assert "<stdin>:5:1: warning: wff4 is taken for Late(z)" in result.err
