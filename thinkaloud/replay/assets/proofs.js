// A proof as the lines of an outline: its short form open, and the rest there to unfold.

const MOST_LINES = 8;
const SIGNS = new Map([
  ["rule", "\u00a7"],
  ["beaten", "\u00d7"],
]);

// English for a plan would spell out its acts, which the source shows better.
const inBrief = ({ formula, english }) =>
  /^(ActPlan|GoalPlan)\(/.test(formula)
    ? english.replace(/ is [\w-]+\(.*/s, "")
    : /^(when\w+|ifdo)\(/.test(formula)
      ? english.replace(/, I do [\w-]+\(.{40,}/s, ", I act")
      : english;

class Proof {
  // The proof is the one of frame `then`. What is not believed at `now` is marked as such.
  constructor(mind, now, then = now, hasBackground = false) {
    Object.assign(this, { mind, now, then, hasBackground });
  }

  // Opens level by level while that fits, and spells nothing out twice.
  of(id, isOpen = true) {
    const root = this.line(id);
    const spelled = new Set();
    let [level, size] = [isOpen ? [root] : [], 1];
    while (level.length) {
      const opened = level.filter(
        (line) =>
          line.short?.length &&
          !spelled.has(line.belief ?? line) &&
          spelled.add(line.belief ?? line),
      );
      level = opened.flatMap((line) => line.below().slice(0, line.short.length));
      size += level.length;
      if (size > MOST_LINES && !opened.includes(root)) break;
      opened.forEach((line) => (line.open = true));
    }
    return root;
  }

  line(reason, at = 0) {
    if (typeof reason !== "number") {
      const { kind, text, place, formulas, reasons } = reason;
      const style = SIGNS.has(kind) || kind === "case" ? kind : "";
      return this.unfolding(
        { key: `${kind} ${at}`, text, place, formulas, kind: style, sign: SIGNS.get(kind) },
        reasons ?? [],
        [],
      );
    }
    const { mind } = this;
    const belief = mind.byId.get(reason);
    if (!belief) return { key: reason, text: "(This is not in the transcript.)" };
    const [, entry] = mind.proofAt(belief, this.then);
    const isBrief = inBrief(belief) !== belief.english;
    const isTaken = entry.by === "taken" && !mind.hasShortForms;
    const line = {
      key: reason,
      belief: reason,
      text: (!isBrief && entry.sentence) || `${capital(inBrief(belief), belief.formula)}.`,
      formulas: belief.isRule ? [] : [belief.formula],
      place: entry.place,
      step: entry.step ?? (isTaken ? mind.run.stepOf(mind.since(belief, this.then)) : undefined),
      kind: mind.holds(belief, this.now) ? "" : "unheld",
      sign: belief.isRule ? SIGNS.get("rule") : "",
    };
    // A transcript with no short forms has its rule put first, as they would.
    const grounds = [...(entry.rules ?? []), ...(entry.premises ?? [])];
    const short = entry.reasons ?? (mind.hasShortForms ? [] : grounds);
    const reached = (reasons) =>
      reasons.flatMap((each) => (typeof each === "number" ? each : reached(each.reasons ?? [])));
    const shown = new Set(reached(short));
    return this.unfolding(
      line,
      short,
      grounds.filter((ground) => !shown.has(ground)),
    );
  }

  unfolding(line, short, folded) {
    const background = this.hasBackground || !short.length ? folded : [];
    const dimmed = (each) => Object.assign(each, { kind: `${each.kind} background` });
    let lines;
    const below = () =>
      (lines ??= [
        ...short.map((each, at) => this.line(each, at)),
        ...background.map((id) => dimmed(this.line(id))),
      ]);
    return Object.assign(line, {
      short,
      below: short.length + background.length ? below : undefined,
    });
  }
}
