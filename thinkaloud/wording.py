"""The former home of `thinkaloud.session.wording`."""

from thinkaloud.session.wording import SHOWN, words_for

__all__ = ["SHOWN", "words_for"]
