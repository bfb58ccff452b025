// The tab that gives the reasons for a place, a belief or a revision.

const WHY_DROPPED = new Map(
  Object.entries({
    replaced: "a new value took its place",
    revised: "it conflicted with what I trust more",
    unsupported: "it rested on something that I dropped",
    disbelieved: "I withdrew it",
    lapsed: "I only presumed it, and something now speaks against it",
  }),
);

class Reasons extends Inspector {
  why({ place, belief, revision }) {
    this.hasProofs = false;
    let parts = [
      remark(
        `Click ${this.run.hasScene ? "a place on the map, or " : ""}a belief under Beliefs, to see the reasons for it here.`,
      ),
    ];
    if (place !== undefined) parts = this.aboutPlace(place);
    else if (belief !== undefined) parts = this.aboutBelief(belief);
    else if (revision !== undefined) parts = this.aboutRevision(this.run.revisions[revision]);
    if (!this.hasProofs || !this.mind.hasShortForms) return parts;
    const toggle = tagged(button("more", "fold", "background", "Show the background"), {
      key: "background",
    });
    toggle.title =
      "The rules in general, and the geometry and arithmetic that a proof also rests on";
    toggle.setAttribute("aria-expanded", this.outline.isOpen("background"));
    if (this.outline.isOpen("background")) toggle.textContent = "Hide the background";
    return [element("div", "title", parts[0], toggle), ...parts.slice(1)];
  }

  proofs(beliefs, { then = this.frame, open = beliefs.length } = {}) {
    const proof = new Proof(this.mind, this.frame, then, this.outline.isOpen("background"));
    const lines = beliefs.map(({ id }, at) => proof.of(id, at < open));
    this.hasProofs ||= lines.some((line) => line.below);
    return lines;
  }

  // The same, with any rules and fixed facts folded into one line at the end.
  sifted(beliefs, options) {
    const isMinor = (belief) => belief.isRule || belief.fixed;
    const minor = beliefs.filter(isMinor);
    if (minor.length < 3)
      return this.proofs([...beliefs.filter((each) => !isMinor(each)), ...minor], options);
    const below = () => this.proofs(minor, { ...options, open: 0 });
    const fold = {
      key: "minor",
      kind: "background",
      text: `${minor.length.toLocaleString("en")} rules and fixed facts`,
      below,
    };
    return [
      ...this.proofs(
        beliefs.filter((each) => !isMinor(each)),
        options,
      ),
      fold,
    ];
  }

  section(title, lines) {
    return lines.length
      ? [heading(title), ...this.paged(title, lines, (line) => this.outline.list([line]))]
      : [];
  }

  chances(place, isOpen) {
    return (place?.marks ?? [])
      .filter(({ kind }) => kind === "chance")
      .map((mark, at) => {
        const [formula = mark.name] = mark.formulas ?? [];
        const answer = this.mind.answerTo.get(`workings ${formula}`);
        const text = answer
          ? `The chance that ${answer.english} is ${percent(mark.chance ?? 0)}.`
          : `${capital(wordsFor(mark))}.`;
        const below = () => [
          { key: "none", kind: "background", text: this.askYourself(`why chance ${formula}`) },
        ];
        return (
          this.answered(answer, text, isOpen && !at) ?? { key: `workings ${formula}`, text, below }
        );
      });
  }

  askYourself(question) {
    return `This was not recorded. Run thinkaloud replay FILE --at ${this.run.stepOf(this.frame)} --repl, and ask: ${question}`;
  }

  aboutPlace(name) {
    const { run, mind, frame } = this;
    const { view } = run.minds[this.actor];
    const place = run.placeAt(view, name, frame);
    const here = [
      ...(valueAt(view.agents, frame) ?? []).filter((agent) => agent.place === name),
      ...(valueAt(view.links, frame) ?? []).filter((link) => link.from === name),
    ];
    const held = (parts) =>
      [...new Set(parts.flatMap((each) => each.formulas ?? []))]
        .map((each) => mind.byFormula.get(each))
        .filter((each) => mind.holds(each, frame));
    const things = mind.about(name);
    const chances = this.chances(place, true);
    // Where something is in doubt, that says more than the proof of a grey ground.
    const isInDoubt = chances.length + this.doubts(things).length > 0;
    const marks = (place?.marks ?? []).filter(
      ({ kind, colour }) =>
        kind !== "chance" && !(isInDoubt && kind === "ground" && colour === "grey"),
    );
    const drawn = held([...marks, place ?? {}, ...here]);
    const others = things
      .filter((each) => !each.kind && mind.holds(each, frame) && !drawn.includes(each))
      .reverse();
    const denials = others.filter(({ formula, fixed }) => formula.startsWith("~") && !fixed);
    const rest = others.filter((each) => !denials.includes(each));
    const doubts = this.doubts(things, !drawn.length && !chances.length);
    const truth = this.pane.real && run.placeAt(run.real, name, frame);
    const facts = truth
      ? [element("p", "truth", `In the real world: ${wordsOf(truth) || "nothing"}.`)]
      : [];
    const parts = [
      ...this.section("Why", this.proofs(drawn, { open: 1 })),
      ...this.section("How likely", chances),
      ...this.section("Why not", [
        ...doubts,
        ...this.proofs(denials, { open: drawn.length + chances.length + doubts.length ? 0 : 1 }),
      ]),
      ...this.section("Also about this place", this.sifted(rest, { open: 0 })),
    ];
    const nothing = remark(
      place ? "I can prove nothing about it yet." : "I know nothing about it yet.",
    );
    return [
      element("h3", "", titleOf(run.places.get(name))),
      ...facts,
      ...(parts.length ? parts : [nothing]),
    ];
  }

  aboutBelief(formula) {
    const { run, mind, frame } = this;
    const belief = mind.byFormula.get(formula);
    if (!belief) return [element("h3", "", formula), remark("I never come to believe this.")];
    const isHeldNow = mind.holds(belief, frame);
    const places = belief.isRule ? [] : run.placesIn([formula], belief.english);
    const chances = places.flatMap((name) =>
      this.chances(run.placeAt(run.minds[this.actor].view, name, frame)),
    );
    const own = isHeldNow ? [] : this.doubts([mind.answerTo.get(`whynot ${formula}`) ?? {}], true);
    const near = this.doubts(
      places.flatMap((name) => mind.about(name)).filter((each) => each.formula !== formula),
    );
    const rival = mind.byFormula.get(opposite(formula));
    const against = !isHeldNow && mind.holds(rival, frame) ? this.proofs([rival]) : [];
    const lost =
      isHeldNow && rival ? this.loss(rival, `I gave up believing that ${rival.english}`) : [];
    return [
      element("h3", "", ...prose(capital(inBrief(belief), formula))),
      ...(belief.english === formula || formula.length > 200 ? [] : [element("code", "", formula)]),
      ...(isHeldNow
        ? this.section(
            `Why I ${mind.isPresumed(belief, frame) ? "presume" : "believe"} it`,
            this.proofs([belief]),
          )
        : this.unheld(belief, [...against, ...own])),
      ...this.section("Why not the opposite", lost),
      ...this.section("How likely", chances),
      ...this.section("What I cannot prove there", near),
    ];
  }

  // One line that says when and why a belief went, with what displaced it underneath.
  loss(belief, opening) {
    const [since, entry] = entryAt(belief.history, this.frame) ?? [];
    if (!entry || isHeld(entry)) return [];
    const causes = entry.because.map((id) => this.mind.byId.get(id) ?? { id });
    const lines = this.sifted(causes, { then: since, open: entry.why === "unsupported" ? 0 : 1 });
    const text = `${opening}: ${WHY_DROPPED.get(entry.why) ?? entry.why}.`;
    return [
      {
        key: `loss ${belief.id}`,
        text,
        step: this.run.stepOf(since),
        open: true,
        below: lines.length ? () => lines : undefined,
      },
    ];
  }

  // A proof that is still to come is shown, so that its grounds can be watched as they arrive.
  unheld(belief, reasons) {
    const { mind, frame } = this;
    const [since] = entryAt(belief.history, frame) ?? [];
    const [next] =
      belief.history.slice(countBy(belief.history, frame)).find(([, entry]) => isHeld(entry)) ?? [];
    const [loss] = this.loss(belief, "I dropped it");
    const shown = new Set(loss?.below?.().map(({ key }) => key));
    const coming =
      next === undefined
        ? []
        : [
            {
              key: "next",
              text: `I come to believe it ${loss ? "again " : ""}later.`,
              step: this.run.stepOf(next),
            },
          ];
    // What displaced it leads, whether the transcript names that or its opposite is simply held.
    const [rivals, doubts] = [true, false].map((isRival) =>
      reasons.filter((line) => !shown.has(line.key) && "belief" in line === isRival),
    );
    const lines = loss?.below ? [loss, ...rivals] : [...rivals, ...(loss ? [loss] : [])];
    return [
      ...this.section(`Why I ${loss ? "no longer" : "do not yet"} believe it`, [
        ...lines,
        ...doubts,
        ...coming,
      ]),
      ...(loss
        ? this.section(
            "Why I had believed it",
            this.proofs([belief], { then: mind.holds(belief, since - 1) ? since - 1 : since }),
          )
        : this.section("Why I will believe it", this.proofs([belief], { then: next }))),
    ];
  }

  aboutRevision([frame, , dropped, conflict, text]) {
    const known = conflict
      .map((formula) => this.mind.byFormula.get(formula))
      .filter(Boolean)
      .reverse();
    const unknown = conflict
      .filter((formula) => !this.mind.byFormula.has(formula))
      .map((formula) => ({ key: formula, text: formula, formulas: [formula] }));
    return [
      element("h3", "", `Given up at step ${this.run.stepOf(frame)}`),
      this.outline.list([{ key: "revision", text, formulas: [dropped] }]),
      ...this.section("It conflicts with these", [
        ...this.sifted(known, { then: frame, open: 0 }),
        ...unknown,
      ]),
    ];
  }
}
