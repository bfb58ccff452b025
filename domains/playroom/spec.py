"""The playroom, for the commands."""

from dataclasses import replace

from domains.blocks import spec
from domains.playroom.world import Playroom

SPEC = replace(spec.SPEC, maker=Playroom)
