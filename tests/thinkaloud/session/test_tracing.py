"""`trace` and `untrace`, which belong to the language."""

import json

import pytest

from thinkaloud import InputError, Mind


@pytest.fixture
def run(pipe, writing):
    def run(program, options=""):
        writing("p", program)()
        result = pipe(words=f"run p {options}")
        assert result.status == 0, result.err
        return result.out

    return run


def test_inference_shows_only_what_changes_while_it_is_on(run):
    assert run("a => b. c.\ntrace inference\na.\nperform disbelieve(a)\nuntrace\nd!") == [
        "+ a, a hypothesis  (p:3)",
        "+ b, from a, by a => b",
        "- a",
        "- b",
    ]


def test_a_question_shows_its_steps_before_its_answer(run):
    out = run("a. a => b. b => c.\ntrace inference\nc?")
    assert out[0] == "? c"
    assert out[-1] == "c"
    assert [line for line in out if "from" in line] == [
        "  b, from a, by a => b",
        "  c, from b, by b => c",
    ]


def test_reasoning_by_cases_says_so(run):
    out = run("a or b. a => c. b => c.\ntrace inference\nc?")
    assert out[-2].startswith("  c, by cases")


def test_acting_shows_what_each_act_serves(run):
    program = """\
        ActPlan(enter(), try(fail(stuck), say(in))).
        Precondition(enter(), Open()).
        GoalPlan(Open(), believe(Open())).
        trace acting
        perform enter()
    """
    assert run(program) == [
        "do enter()",
        "  need Open()",
        "    achieve Open()  (p:3)",
        "      do believe(Open())",
        "  fail: stuck",
        "  instead of fail(stuck)",
        "    do say(in)",
        "in",
    ]


def test_json(run):
    event = json.loads(run("trace acting\nperform say(hi)", "--json")[0])
    assert event == {"event": "trace", "topic": "acting", "text": "do say(hi)", "depth": 0}


def test_an_unknown_topic_is_refused_and_starts_no_trace():
    mind, heard = Mind(), []
    with pytest.raises(InputError, match="inference or acting"):
        mind.tell("trace acting thinking")
    mind.subscribe(lambda event: heard.append(event.name))
    mind.perform("say(hi)")
    assert heard == ["acted", "say"]
