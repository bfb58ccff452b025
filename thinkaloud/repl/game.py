"""The REPL inside an agent that is in a world."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path

from acting.driver import DEEPEST_INDENT, FORMS, describe_link
from acting.events import Acted, Revised, Warned
from acting.form import Kind
from acting.mind import Mind
from acting.transcripts.logbook import Logbook, Opening
from acting.worlds.episode import Episode
from domains.wumpus.beliefs import believed_picture
from domains.wumpus.picture import real_picture
from domains.wumpus.world import WumpusWorld
from kr.errors import InputError, ThinkaloudError
from kr.statements import Perform, Statement
from kr.syntax import parse_term, show
from kr.terms import Term, functor_of, split_sign
from thinkaloud.cave_view import MAP_KEY, print_beside
from thinkaloud.game_view import GameView, JsonView
from thinkaloud.output import Output
from thinkaloud.repl.arguments import count_in, take_nothing
from thinkaloud.repl.breakpoints import Breakpoint
from thinkaloud.repl.interrupts import interruptible
from thinkaloud.repl.session import Session
from thinkaloud.repl.stepper import Stepper
from thinkaloud.wording import counted


class GameSession(Session):
    """With `new_episode` the game is at its start, and `reload` can start it again."""

    def __init__(
        self,
        episode: Episode,
        output: Output,
        files: Sequence[str] = (),
        new_episode: Callable[[], Episode] | None = None,
    ) -> None:
        super().__init__(output)
        self._files = files
        self._new_episode = new_episode
        self._breakpoints: list[Breakpoint] = []
        self._reasons_to_pause: list[str] = []
        self._is_playing = False
        self._acts_to_show = self._actions_before = 0
        self._plays = 0
        self._has_ended = False
        self._join(episode)
        self.commands |= {
            "step": self._step,
            "think": self._think,
            "continue": self._continue,
            "break": self._break,
            "unbreak": self._unbreak,
            "stack": self._stack,
            "map": self._map,
            "inside": self._inside,
        }

    @property
    def mind(self) -> Mind:
        return self._episode.minds[self._actor]

    @property
    def _actor(self) -> str:
        """Whom the user is inside: whoever has the turn, unless `inside` has named another."""
        return self._visited or self._episode.actor

    @property
    def name(self) -> str:
        episode = self._episode
        return self._actor if len(episode.world.actors) > 1 else Path(episode.program.file).stem

    def invitation(self) -> str:
        has_map = isinstance(self._episode.world, WumpusWorld)
        return f"Try `step`, {'`map`, ' * has_map}`stack`, `continue`, or any question."

    def world_progress(self) -> int:
        return self._plays + self._stepper.actions

    def opening(self) -> Opening:
        return Opening(files=self._files, reacted=self._new_episode is not None)

    def begin(self) -> None:
        for file in self._files:
            self.load(file)
        if self._new_episode:
            # She is met having taken in her first percepts.
            self._perform(None)
        self._plays = 0

    def reload(self, argument: str) -> None:
        """Start the same game again, with the agent's files as they are now."""
        take_nothing(argument, "reload")
        if self._new_episode is None:
            raise InputError("this game's agent came with it, so there are no files to reload")
        self.note("Starting again, with the files as they are now.", "dim")
        self._join(self._new_episode())
        self.open()

    def execute(self, statement: Statement) -> None:
        """An act that may reach the world is done by steps, so that it can be paused."""
        self._actions_before = self._stepper.actions
        if (
            not isinstance(statement, Perform)
            or self.driver.kind_of(functor_of(statement.act)) is Kind.MENTAL
        ):
            super().execute(statement)
            return
        if self._actor != self._episode.actor:
            turn = self._episode.actor
            raise InputError(
                f"it is {turn}'s turn to act: `step`, or `inside {turn}`", statement.place
            )
        self.driver.admit(statement)
        try:
            self._perform(statement.act)
        except ThinkaloudError as error:
            raise error.at(statement.place) from None

    def _join(self, episode: Episode) -> None:
        view = (JsonView if self.output.as_json else GameView)(episode, self.output)
        log = Logbook(episode)
        episode.start()
        self.log = log
        if Revised not in view.heard:
            episode.subscribe(self._show_revision, Revised)
        episode.subscribe(self._watch_act, Acted)
        self._episode, self._view, self._stepper = episode, view, Stepper(episode)
        self._has_ended = False
        self._visited: str | None = None
        self.history.forget()

    def _show_revision(self, actor: str, event: Revised) -> None:
        # In play, every move revises a fluent or two.
        is_moving = self._is_playing or self._stepper.actions > self._actions_before
        if not is_moving:
            self._view.show_failure()
            self._view.show(actor, event)

    def _watch_act(self, _actor: str, event: Acted) -> None:
        self._view.show_failure()
        if self._acts_to_show:
            self._acts_to_show -= 1
            self.note(describe_link(event.cause), "dim")
        if self._is_playing:
            self._reasons_to_pause += [
                f"Break on {each}: I begin {event.text}."
                for each in self._breakpoints
                if each.fits(event.term)
            ]

    def _watch_beliefs(self) -> None:
        for each in self._breakpoints:
            if news := each.news(self.mind):
                believed = ", ".join(map(show, news))
                self._reasons_to_pause.append(f"Break on {each}: I now believe {believed}.")

    def _play(self, is_far_enough: Callable[[], bool]) -> bool:
        """Advance until far enough, or the end. False if a breakpoint or Ctrl-C came first."""
        stepper, reasons = self._stepper, self._reasons_to_pause
        for mind in self._episode.minds.values():
            for each in self._breakpoints:
                each.news(mind)
        reasons.clear()
        self._visited = None
        self._is_playing = True
        try:
            with interruptible(spared=1) as is_interrupted:
                while not (stepper.is_over or reasons or is_far_enough()):
                    stepper.advance()
                    self._watch_beliefs()
                    if self.log.moved(is_interrupted()):
                        reasons.append("Interrupted.")
        finally:
            self._is_playing = False
        self._view.show_failure()
        for reason in reasons:
            self.note(reason, "yellow")
        return not reasons

    def _perform(self, act: Term | None) -> None:
        stepper, depth = self._stepper, self._stepper.depth
        stepper.push(act)
        try:
            is_done = self._play(lambda: stepper.depth <= depth)
        except BaseException:
            stepper.abandon(depth)
            raise
        if not is_done:
            self._plays += 1
            self._say_where()

    def _go_on(self, is_far_enough: Callable[[], bool]) -> None:
        if self._stepper.is_over:
            again = " `reload` starts it again." if self._new_episode else ""
            self.note(f"The game is over.{again}", "dim")
            return
        self._plays += 1
        self.history.forget()
        self._play(is_far_enough)
        self._say_where()

    def _step(self, argument: str) -> None:
        """Stop once she has taken in what the last action brought."""
        stepper = self._stepper
        goal = stepper.actions + count_in(argument, "step")
        self._go_on(
            lambda: stepper.actions >= goal and (stepper.due is not None or not stepper.is_reacting)
        )

    def _think(self, argument: str) -> None:
        self._acts_to_show = count_in(argument, "think")
        try:
            self._go_on(lambda: not self._acts_to_show)
        finally:
            self._acts_to_show = 0

    def _continue(self, argument: str) -> None:
        """To the end of the game, or of the act that the user asked for."""
        take_nothing(argument, "continue")
        stepper, depth = self._stepper, self._stepper.depth
        self._go_on(lambda: stepper.depth < depth)

    def _say_where(self) -> None:
        stepper = self._stepper
        if stepper.is_over:
            return
        score = self._episode.ending().score
        coming = "" if stepper.due is None else f" Next comes {show(stepper.due)}."
        self.note(
            f"Paused after {counted(stepper.actions, 'action')}, score {score}.{coming}", "dim"
        )

    def guarded(self, work: Callable[[], None]) -> bool:
        """Whatever entry brings the game to its end, the result follows it."""
        was_interrupted = super().guarded(lambda: self._telling_failures_once(work))
        if not self._has_ended and self._stepper.is_over:
            self._has_ended = True
            super().guarded(lambda: self._view.close(self._episode.ending()))
        return was_interrupted

    def _telling_failures_once(self, work: Callable[[], None]) -> None:
        try:
            work()
        except ThinkaloudError as error:
            self._view.show_failure(unless=error)
            raise
        finally:
            self._view.show_failure()

    def _break(self, argument: str) -> None:
        if not argument:
            listed = [f"{number}. break {each}" for number, each in enumerate(self._breakpoints, 1)]
            self.note("\n".join(listed) or "There are no breakpoints. See `help break`.")
            return
        driver = self.driver
        pattern = driver.resolve(parse_term(argument, self.source, driver.limits))
        if all(each.pattern != pattern for each in self._breakpoints):
            self._breakpoints.append(Breakpoint(pattern, self.mind))
        self.note(f"I will pause on {show(pattern)}.", "dim")
        name, known = functor_of(split_sign(pattern)[0]), driver.symbols()
        if type(name) is str and name not in known and name not in FORMS:
            close = get_close_matches(name, known, n=1)
            guess = f"; did you mean {close[0]}?" if close else ""
            self.output.event(Warned(f"nothing that I know mentions {name}{guess}", None))

    def _unbreak(self, argument: str) -> None:
        gone = self._breakpoints
        if argument:
            pattern = parse_term(argument, self.source, self.driver.limits)
            gone = [each for i, each in enumerate(gone, 1) if pattern in (i, each.pattern)]
            if not gone:
                raise InputError(f"there is no breakpoint {argument}; `break` lists them")
        self._breakpoints = [each for each in self._breakpoints if each not in gone]
        self.note(f"Removed {counted(len(gone), 'breakpoint')}.", "dim")

    def _stack(self, argument: str) -> None:
        take_nothing(argument, "stack")
        lines = [
            "  " * min(depth, DEEPEST_INDENT) + describe_link(link)
            for cause in self._stepper.causes(self._actor)
            for depth, link in enumerate(reversed(list(cause.upward())))
        ]
        idle = "The game is over." if self._stepper.is_over else "main() is next."
        self.note("\n".join(lines) or f"No act is under way. {idle}")

    def _inside(self, argument: str) -> None:
        actors = self._episode.world.actors
        if argument and argument not in actors:
            raise InputError(f"{argument} is not playing; the actors are {', '.join(actors)}")
        self._visited = argument or self._visited
        others = [each for each in actors if each != self._actor]
        company = f"With me: {', '.join(others)}." if others else "I am alone here."
        self.note(f"You are inside {self.name}. {company}", "dim")

    def _map(self, argument: str) -> None:
        world, actor = self._episode.world, self._actor
        if argument not in ("", "real"):
            raise InputError("`map` takes nothing for what is believed, or `real` for the truth")
        if not isinstance(world, WumpusWorld):
            self.note("This world has no map. `list-asserted-wffs` shows what I hold.", "dim")
            return
        picture = real_picture(world) if argument else believed_picture(self.mind, actor)
        if self.output.as_json:
            self.output.json({"event": "map", **picture})
            return
        heading = "The cave as it really is." if argument else "The cave as I believe it to be."
        print_beside(picture, [(heading, ""), (MAP_KEY, "dim")])
