// What is about to be done, what it is for, and the plan that it is a step of.

const STEPS_AHEAD = 30;
const OPENINGS = new Map(
  Object.entries({
    act: "As part of",
    goal: "To see to it that",
    precondition: "To meet the precondition that",
    step: "So that",
    policy: "By my policy on whether",
  }),
);

function nextAction(run, frame) {
  const next = run.frames[frame + 1];
  return next
    ? ["Next: ", ...run.nameOf(next.actor), element("b", "", ...prose(next.action))]
    : ["No more actions."];
}

// From the nearest purpose outward. A transcript that has no aims has the acts as they were
// written.
function aimLines({ aims, chain }, mind, frame) {
  const above = (aims.length ? aims : chain.slice(-12).map((text) => ({ kind: "act", text })))
    .slice(0, -1)
    .reverse();
  return above.flatMap(({ kind, text, because, place, formulas }, at) => {
    const purpose = text
      ? [
          {
            key: `${above.length - at} for`,
            sign: "\u203a",
            text: `${OPENINGS.get(kind) ?? "For"} ${text}.`,
            place,
          },
        ]
      : [];
    const known = (formulas ?? [])
      .map((formula) => mind.byFormula.get(formula))
      .filter((belief) => mind.holds(belief, frame));
    const below = known.length
      ? () => known.map(({ id }) => new Proof(mind, frame).of(id, known.length === 1))
      : undefined;
    const grounds =
      because && kind !== "policy"
        ? [
            {
              key: `${above.length - at} because`,
              sign: "\u00b7",
              text: `Because ${because}.`,
              formulas,
              below,
            },
          ]
        : [];
    return [...grounds, ...purpose];
  });
}

function stepLines(steps, { done, dropped }) {
  const line = ({ act, purpose }, at) => ({
    key: at,
    sign: at < done ? "\u2713" : at === done && !dropped ? "\u279c" : `${at + 1}`,
    kind: at < done ? "done" : dropped ? "abandoned" : at === done ? "current" : "",
    lead: capital(act),
    text: `${purpose && `, ${purpose}`}.`,
  });
  const some = (from, to) => steps.slice(from, to).map((step, at) => line(step, from + at));
  const folded = (key, from, to, words) =>
    to - from < 2
      ? some(from, to)
      : [
          {
            key,
            kind: "background",
            text: `${counted(to - from, "step")} ${words}`,
            below: () => some(from, to),
          },
        ];
  const [past, far] = [Math.min(done, steps.length), Math.min(steps.length, done + STEPS_AHEAD)];
  return [
    ...folded("past", 0, past, "done"),
    ...some(past, far),
    ...folded("far", far, steps.length, "after those"),
  ];
}

function planRows({ run, minds, outline, frame, actor }) {
  const plans = run.minds[actor].plans.flatMap((plan, id) => {
    const [since, now] = entryAt(plan.history, frame) ?? [];
    return now ? [{ ...plan, id, since, now }] : [];
  });
  const live = plans.findLast(({ now }) => !now.dropped && !now.reached);
  const latest = plans.reduce(
    (most, plan) => (plan.now.dropped || plan.now.reached ? Math.max(most, plan.since) : most),
    -1,
  );
  const ended = plans
    .filter(({ since, now }) => since === latest && (now.dropped || now.reached))
    .map(({ id, since, steps, now }) => ({
      key: `ended ${id}`,
      kind: now.dropped && since === frame ? "dropped" : "background",
      open: Boolean(now.dropped) && since === frame && !live,
      text: now.dropped
        ? `I dropped my ${live ? "last " : ""}plan, because ${now.dropped}.`
        : `My ${live ? "last " : ""}plan reached its goal.`,
      step: run.stepOf(since),
      below: () => stepLines(steps, now),
    }));
  const next = run.frames[frame + 1];
  const aims = next ? aimLines(next, minds[next.actor], frame) : [];
  const current = !live
    ? [outline.list(aims, "aims")]
    : [
        element("p", "aim", ...run.nameOf(actor), ...prose(live.aim)),
        outline.list(stepLines(live.steps, live.now), "steps"),
        outline.list(
          aims.length
            ? [{ key: "aims", kind: "background", text: "Why the next action", below: () => aims }]
            : [],
        ),
      ];
  const past = outline.list(ended, "ended");
  return [
    element("p", "upcoming", ...nextAction(run, frame)),
    ...(latest === frame ? [past, ...current] : [...current, past]),
  ];
}
