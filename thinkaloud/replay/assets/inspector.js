// What the tabs of the mind's panel have in common.

const PAGE = 24;

// It is made anew for each drawing. What lasts is in the pane.
class Inspector {
  constructor(pane) {
    const { run, outline, frame, actor } = pane;
    Object.assign(this, { pane, run, outline, frame, actor, mind: pane.minds[actor] });
  }

  // A long list grows as it is scrolled through, when its last row comes into view.
  paged(key, items, row, first = PAGE) {
    const most = first + (this.pane.pages.get(key) ?? 0) * PAGE * 5;
    const rest = items.length - most;
    const more =
      rest > 0
        ? [
            tagged(
              button(
                first < PAGE ? "more" : "more endless",
                "more",
                key,
                `Show ${rest.toLocaleString("en")} more`,
              ),
              { key: `more ${key}` },
            ),
          ]
        : [];
    return [...items.slice(0, most).map(row), ...more];
  }

  // An answer is asked for again only when something near it changes, so it says when it was given.
  answered(answer, text, isOpen) {
    const found = this.mind.answerAt(answer, this.frame);
    if (!found) return null;
    const dated =
      found.since < this.frame
        ? [
            {
              key: "since",
              kind: "background",
              text: "I worked this out earlier.",
              step: this.run.stepOf(found.since),
            },
          ]
        : [];
    const below = () => [
      ...this.outline.parsed(found.lines.slice(found.lines.length > 1 ? 1 : 0)),
      ...dated,
    ];
    return {
      key: `${answer.kind} ${answer.formula}`,
      text,
      formulas: [answer.formula],
      open: isOpen,
      below,
    };
  }

  doubts(things, isOpen = false) {
    const asked = things.filter(({ kind }) => kind === "whynot");
    return asked
      .map((each) => this.answered(each, `I cannot prove that ${each.english}.`))
      .filter(Boolean)
      .map((line, at) => Object.assign(line, { open: isOpen && !at }));
  }
}
