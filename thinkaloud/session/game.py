"""A session inside an agent that is in a world."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from acting.driver import DEEPEST_INDENT, FORMS, Driver, describe_link
from acting.events import Acted, Warned
from acting.form import Kind
from acting.mind import Mind
from acting.transcripts.logbook import Logbook, Opening
from acting.worlds.episode import Episode
from kr.errors import InputError, ThinkaloudError
from kr.statements import Perform, Statement
from kr.syntax import parse_term, show
from kr.terms import Term, functor_of, split_sign
from thinkaloud.session.base import NO_FILES, Session
from thinkaloud.session.breakpoints import Breakpoint
from thinkaloud.session.commentary import commentate, game_over
from thinkaloud.session.drawing import studio_for
from thinkaloud.session.entries import count_in, take_nothing
from thinkaloud.session.events import Emit
from thinkaloud.session.history import History
from thinkaloud.session.stepper import Stepper
from thinkaloud.session.wording import counted

if TYPE_CHECKING:
    from acting.check import Given, Rehearsal


class GameSession(Session):
    """`reload` needs `new_episode`. An agent that `reacts` first takes in what she perceives."""

    def __init__(
        self,
        listener: Emit,
        episode: Episode,
        files: Sequence[str] = (),
        new_episode: Callable[[], Episode] | None = None,
        reacts: bool = True,
    ) -> None:
        super().__init__(listener, files)
        self._reacts = reacts
        self._new_episode = new_episode
        self._breakpoints: list[Breakpoint] = []
        self._reasons_to_pause: list[str] = []
        self._is_playing = False
        self._acts_to_show = self._actions_before = 0
        self._plays = 0
        self._join(episode)
        self.commands |= {
            "step": self._step,
            "think": self._think,
            "continue": self._continue,
            "break": self._break,
            "unbreak": self._unbreak,
            "stack": self._stack,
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
        has_map = bool(studio_for(self._episode).drawings(self.mind))
        return f"Try `step`, {'`map`, ' * has_map}`stack`, `continue`, or any question."

    def _world_progress(self) -> int:
        return self._plays + self._stepper.actions

    def _opening(self) -> Opening:
        return Opening(files=self._files, reacted=self._reacts)

    def _programs(self) -> list[str]:
        return [self._episode.program.file, *super()._programs()]

    def _given_to(self, program: Rehearsal) -> Given:
        """A world's percepts are found by playing it, so that is done in another one."""
        from acting.check.worlds import given_by
        from domains.registry import SHIPPED
        from thinkaloud.session.checking import given_to

        name = self._episode.describe()["world"]
        if name in SHIPPED or self._new_episode is None:
            return given_to(program, name)
        return given_by(self._new_episode().world)

    def _begin(self) -> None:
        super()._begin()
        if self._reacts:
            self._perform(None)
        self._plays = 0

    def _reload(self, argument: str) -> None:
        """Start the same game again, with the agent's files as they are now."""
        take_nothing(argument, "reload")
        if self._new_episode is None:
            raise InputError(NO_FILES)
        self._note("Starting again, with the files as they are now.")
        self._join(self._new_episode())
        self.open()

    def _execute(self, statement: Statement) -> None:
        """An act that may reach the world is done by steps, so that it can be paused."""
        self._actions_before = self._stepper.actions
        if (
            not isinstance(statement, Perform)
            or self.driver.kind_of(functor_of(statement.act)) is Kind.MENTAL
        ):
            super()._execute(statement)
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
        has_started = False
        commentate(episode, self._emit, lambda: not has_started or self._is_moving())
        log = Logbook(episode)
        episode.start()
        self.log, has_started = log, True
        episode.subscribe(self._watch_act, Acted)
        self._episode, self._stepper = episode, Stepper(episode)
        self._has_ended = False
        self._visited: str | None = None
        self.history = History(self._world_progress)

    def _is_moving(self) -> bool:
        return self._is_playing or self._stepper.actions > self._actions_before

    def _watch_act(self, actor: str, event: Acted) -> None:
        if self._acts_to_show or any(each.fits(event.term) for each in self._breakpoints):
            Driver(self._episode.minds[actor]).dwell()
        if self._acts_to_show:
            self._acts_to_show -= 1
            self._note(describe_link(event.cause))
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
            with self._pausable():
                while not (stepper.is_over or reasons or is_far_enough()):
                    stepper.advance()
                    self._watch_beliefs()
                    if self.log.moved(self._should_pause):
                        reasons.append("Interrupted.")
        finally:
            self._is_playing = False
        for reason in reasons:
            self._note(reason, "alert")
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
            self._note(f"The game is over.{again}")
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
        self._note(f"Paused after {counted(stepper.actions, 'action')}, score {score}.{coming}")

    def _after_entry(self) -> None:
        """Whatever entry brings the game to its end, the result follows it."""
        if not self._has_ended and self._stepper.is_over:
            self._has_ended = True
            self._guarded(lambda: self._emit(game_over(self._episode)))
        super()._after_entry()

    def _break(self, argument: str) -> None:
        if not argument:
            listed = [f"{number}. break {each}" for number, each in enumerate(self._breakpoints, 1)]
            self._note("\n".join(listed) or "There are no breakpoints. See `help break`.", "plain")
            return
        driver = self.driver
        pattern = driver.resolve(parse_term(argument, self._source, driver.limits))
        if all(each.pattern != pattern for each in self._breakpoints):
            self._breakpoints.append(Breakpoint(pattern, self.mind))
        self._note(f"I will pause on {show(pattern)}.")
        name, known = functor_of(split_sign(pattern)[0]), driver.symbols()
        if type(name) is str and name not in known and name not in FORMS:
            close = get_close_matches(name, known, n=1)
            guess = f"; did you mean {close[0]}?" if close else ""
            self._emit(Warned(f"nothing that I know mentions {name}{guess}", None))

    def _unbreak(self, argument: str) -> None:
        gone = self._breakpoints
        if argument:
            pattern = parse_term(argument, self._source, self.driver.limits)
            gone = [each for i, each in enumerate(gone, 1) if pattern in (i, each.pattern)]
            if not gone:
                raise InputError(f"there is no breakpoint {argument}; `break` lists them")
        self._breakpoints = [each for each in self._breakpoints if each not in gone]
        self._note(f"Removed {counted(len(gone), 'breakpoint')}.")

    def _stack(self, argument: str) -> None:
        take_nothing(argument, "stack")
        lines = [
            "  " * min(depth, DEEPEST_INDENT) + describe_link(link)
            for cause in self._stepper.causes(self._actor)
            for depth, link in enumerate(reversed(list(cause.upward())))
        ]
        idle = "The game is over." if self._stepper.is_over else "main() is next."
        self._note("\n".join(lines) or f"No act is under way. {idle}", "plain")

    def _inside(self, argument: str) -> None:
        actors = self._episode.world.actors
        if argument and argument not in actors:
            raise InputError(f"{argument} is not playing; the actors are {', '.join(actors)}")
        self._visited = argument or self._visited
        others = [each for each in actors if each != self._actor]
        company = f"With me: {', '.join(others)}." if others else "I am alone here."
        self._note(f"You are inside {self.name}. {company}")
