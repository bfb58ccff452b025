// What one mind held at each frame, and what it answered.

const RULE = /\?|=>|^(all|normally|ActPlan|GoalPlan|Effect|Precondition|when\w+|ifdo)\(/;
const isHeld = (entry) => entry?.by !== undefined;
const groundsOf = (entry) => [...(entry.premises ?? []), ...(entry.rules ?? [])];
const opposite = (formula) => (formula.startsWith("~") ? formula.slice(1) : `~${formula}`);

class Beliefs {
  constructor(run, mind) {
    this.run = run;
    this.changes = new Map();
    this.all = mind.beliefs.map(([id, history]) => {
      const { formula, english, sentence = "", fixed = false } = history[0][1];
      const belief = {
        id,
        history,
        formula,
        english,
        fixed,
        isRule: RULE.test(formula),
        text: `${english}\n${sentence}\n${formula}`,
      };
      Object.assign(belief, {
        first: history[0][0],
        isLasting: history.every(([, entry]) => isHeld(entry)),
      });
      new Set(history.map(([frame]) => frame)).forEach((frame) =>
        file(this.changes, frame, belief),
      );
      return belief;
    });
    this.byId = new Map(this.all.map((belief) => [belief.id, belief]));
    this.byFormula = new Map(this.all.map((belief) => [belief.formula, belief]));
    this.hasDefaults = this.all.some(({ history }) => history[0][1].by === "default");
    this.hasShortForms = this.all.some(({ history }) => history[0][1].reasons);
    const places = [...mind.view.places.values()].flatMap(everyValue);
    const marks = places
      .flatMap((place) => [place, ...(place.marks ?? [])])
      .filter(({ colour }) => colour !== "grey");
    const drawn = new Set(
      [...marks, ...everyValue(mind.view.agents).flat()].flatMap((each) => each.formulas ?? []),
    );
    this.all.forEach((belief) => (belief.isDrawn = drawn.has(belief.formula)));
    this.lines = mind.lines;
    this.answers = mind.answers.map(([kind, formula, english, history]) => ({
      kind,
      formula,
      english,
      history,
    }));
    this.answerTo = new Map(
      this.answers.map((answer) => [`${answer.kind} ${answer.formula}`, answer]),
    );
  }

  holds(belief, frame) {
    return belief !== undefined && isHeld(valueAt(belief.history, frame));
  }

  // The [frame, entry] with its proof then, or else with the last that it had, or else its first.
  proofAt({ history }, frame) {
    let at = countBy(history, frame) - 1;
    while (at > 0 && !isHeld(history[at][1])) at -= 1;
    return history[Math.max(0, at)];
  }

  // The frame from which it has been held without a break.
  since({ history }, frame) {
    let at = Math.max(0, countBy(history, frame) - 1);
    while (at > 0 && !isHeld(history[at][1])) at -= 1;
    while (at > 0 && isHeld(history[at - 1][1])) at -= 1;
    return history[at][0];
  }

  // Whether its proof goes through a default.
  isPresumed(belief, frame) {
    if (!this.hasDefaults || belief.isRule) return false;
    const reached = new Set([belief.id]);
    for (const id of reached) {
      const now = valueAt(this.byId.get(id)?.history ?? [], frame);
      if (now?.by === "default") return true;
      if (now) groundsOf(now).forEach((ground) => reached.add(ground));
    }
    return false;
  }

  // The beliefs and the answers that speak of a place.
  about(name) {
    if (!this.byPlace) {
      this.byPlace = new Map();
      for (const each of [...this.all.filter(({ isRule }) => !isRule), ...this.answers]) {
        this.run
          .placesIn([each.formula], each.english)
          .forEach((place) => file(this.byPlace, place, each));
      }
    }
    return this.byPlace.get(name) ?? [];
  }

  // Its lines and the frame that they are from. Null if there is none, or the matter has been
  // settled.
  answerAt(answer, frame) {
    const [since, numbers] = entryAt(answer?.history ?? [], frame) ?? [];
    if (!numbers?.length) return null;
    const isSettled = [answer.formula, opposite(answer.formula)].some((each) =>
      this.holds(this.byFormula.get(each), frame),
    );
    return isSettled && answer.kind === "whynot"
      ? null
      : { since, lines: numbers.map((number) => this.lines[number] ?? "") };
  }

  // The beliefs of a frame in groups, with what changed and what the next action rests on first.
  // In each, those that she drew or spoke of lead, and then the newest.
  grouped(frame, actor, search) {
    const next = this.run.frames[frame + 1];
    const formulas = next?.actor === actor ? next.aims.flatMap((aim) => aim.formulas ?? []) : [];
    const grounds = new Set(formulas.map((formula) => this.byFormula.get(formula)));
    const said = this.run.frames[frame].lines
      .map(([kind, , text]) => (kind === "say" ? text : ""))
      .join("\n")
      .toLowerCase();
    const changed = new Set(this.changes.get(frame));
    const groups = {
      gained: [],
      dropped: [],
      used: [],
      held: [],
      rules: [],
      fixed: [],
      absent: [],
    };
    const lesser = { gained: [], dropped: [], held: [] };
    for (const belief of this.found(search)) {
      // Most beliefs come once and stay, and a long run has tens of thousands.
      const isHeldNow = belief.isLasting ? belief.first <= frame : this.holds(belief, frame);
      if (belief.first > frame && search.isBlank) continue;
      const isChanged =
        (belief.isLasting ? belief.first === frame : changed.has(belief)) &&
        !(isHeldNow && this.holds(belief, frame - 1));
      const group = !isHeldNow
        ? isChanged
          ? "dropped"
          : "absent"
        : belief.isRule && (!isChanged || !frame)
          ? "rules"
          : belief.fixed && this.run.hasWorld && !belief.isDrawn
            ? "fixed"
            : isChanged
              ? "gained"
              : grounds.has(belief)
                ? "used"
                : "held";
      const matters =
        belief.isDrawn ||
        (isChanged && (grounds.has(belief) || said.includes(belief.english.toLowerCase())));
      if (group !== "absent" || !search.isBlank)
        ((!matters && lesser[group]) || groups[group]).push(belief);
    }
    for (const group in lesser) groups[group] = groups[group].concat(lesser[group]);
    groups.rules.reverse();
    return groups;
  }

  found(search) {
    if (this.searched !== search)
      this.matches = this.all.filter(({ text }) => search.finds(text)).reverse();
    this.searched = search;
    return this.matches;
  }
}
