from unittest.mock import patch

from tests.inside import kb_of
from thinkaloud import Mind


def test_many_things_are_counted_without_listing_them_unless_it_takes_cases():
    kb = kb_of(Mind("Owl({a, b, c}). ~Owl(d). Rain or Snow. Rain => Owl(e). Snow => Owl(e)."))
    with patch.object(kb, "solutions", side_effect=AssertionError):
        assert kb.holds_of_many("Owl", 3)
    assert [kb.holds_of_many("Owl", fewest) for fewest in (4, 5)] == [True, False]
    assert not kb.holds_of_many("Bat", 1)
