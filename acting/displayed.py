"""How a notebook asks an object to show itself. The drawing is left to a layer above."""


class Displayed:
    __slots__ = ()

    def _repr_mimebundle_(self, **_wishes: object) -> object:
        from importlib.metadata import entry_points

        drawers = entry_points(group="thinkaloud.display")
        return next((drawer.load()(self) for drawer in drawers), None)
