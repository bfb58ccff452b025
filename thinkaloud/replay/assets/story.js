// The whole narration. It is laid out a chapter at a time, as it comes into view.

const CHAPTER = 8;

class Story {
  constructor(run, minds, panel) {
    Object.assign(this, { run, minds, panel });
    this.fill(new Search(""));
  }

  fill(search) {
    const { run } = this;
    this.search = search;
    this.nodes = new Map();
    const chapters = [];
    run.frames.forEach((frame, at) => {
      const lines = frame.lines.map(([kind, actor, text]) => [
        kind,
        actor,
        kind === "perceived" ? this.sensed(actor, text) : text,
      ]);
      const found = lines.filter(([, , text]) => search.finds(text));
      if (!found.length && !search.finds(frame.action)) return;
      if (this.nodes.size % CHAPTER === 0) chapters.push(element("ol", "chapter"));
      this.nodes.set(at, chapters.at(-1).appendChild(this.entry(at, found)));
    });
    const tally = search.isBlank
      ? []
      : [
          remark(
            this.nodes.size
              ? `Found in ${counted(this.nodes.size, "step")}.`
              : "Nothing said or done matches.",
          ),
        ];
    this.panel.replaceChildren(...tally, ...chapters);
    this.panel.classList.toggle("searching", !search.isBlank);
    this.panel.scrollTop = 0;
    this.frame = null;
  }

  sensed(actor, percepts) {
    const english = (formula) => {
      const words = this.minds[actor].byFormula.get(formula)?.english ?? formula;
      return words.includes(formula.replace(/^~/, "")) ? formula : words;
    };
    let [depth, start] = [0, 0];
    const parts = [];
    for (const { 0: sign, index } of `${percepts},`.matchAll(/[(),]/g)) {
      depth += { "(": 1, ")": -1, ",": 0 }[sign];
      if (sign !== "," || depth) continue;
      parts.push(english(percepts.slice(start, index).trim()));
      start = index + 1;
    }
    return `Senses: ${parts.join("; ")}`;
  }

  entry(at, lines) {
    const { run, search } = this;
    const { step, actor, action, reward } = run.frames[at];
    const deed = action
      ? [`${step}. `, ...(run.hasWorld ? run.nameOf(actor) : []), ...prose(action, search)]
      : ["At the start"];
    const paid =
      Math.abs(reward) > 1 ? [element("span", "quiet", ` ${reward > 0 ? "+" : ""}${reward}`)] : [];
    const fate = run.deaths.includes(at)
      ? [element("span", "death", `${run.isTeam ? run.minds[actor].name : "The agent"} dies`)]
      : [];
    const node = element(
      "li",
      "frame",
      element("div", "", button("", "step", step, ...deed), ...paid, ...fate),
    );
    let named = -1;
    for (const [kind, speaker, text] of lines) {
      node.append(
        element(
          "p",
          kind,
          ...(speaker === named ? [] : run.nameOf(speaker)),
          ...prose(text, search),
        ),
      );
      if (kind !== "perceived") named = speaker;
    }
    return node;
  }

  // It scrolls only when the step has changed, and no further than it must.
  draw(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    const node = this.nodes.get(frame);
    for (const each of [this.marked, node]) {
      each?.classList.toggle("now", each === node);
      each?.parentNode.classList.toggle("open", each.parentNode === node?.parentNode);
    }
    this.marked = node;
    if (!node || !this.search.isBlank) return;
    const [box, view] = [node.getBoundingClientRect(), this.panel.getBoundingClientRect()];
    const ahead = Math.min(48, view.height / 8);
    if (box.top < view.top || box.bottom + ahead > view.bottom) {
      this.panel.scrollTop += Math.min(box.top - view.top, box.bottom + ahead - view.bottom);
    }
  }

  // After a change of size, or on coming back into view.
  redraw() {
    const { frame } = this;
    this.frame = null;
    this.draw(frame);
  }
}
