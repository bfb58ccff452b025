import random

from acting.check.nearness import Nearness
from kr.spelling import Speller


def test_it_answers_as_a_speller_does():
    dice = random.Random(0)
    words = ["".join(dice.choices("aAbc12", k=dice.randint(1, 6))) for _ in range(300)]
    speller, nearness = Speller(words[:100]), Nearness([*words[:100], 7])
    answers = [speller.near(word) for word in words]
    assert [nearness.near(word) for word in words] == answers
    assert 30 < answers.count(None) < 270
