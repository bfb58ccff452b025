"""The former home of `thinkaloud.session.recording`."""

from thinkaloud.session.recording import recorder_of

__all__ = ["recorder_of"]
