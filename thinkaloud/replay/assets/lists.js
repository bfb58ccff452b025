// The tabs that list a mind's beliefs, and the revisions.

const NEWS = 12;
// Each has its title, and whether it starts open.
const GROUPS = Object.entries({
  gained: ["New at this step", true],
  dropped: ["Dropped at this step", true],
  used: ["Behind the next action", true],
  held: ["Held from before", true],
  rules: ["Rules and plans", false],
  fixed: ["Background", false],
  absent: ["Believed at other steps", false],
});

class Lists extends Inspector {
  beliefs(search) {
    const { mind, frame } = this;
    const groups = mind.grouped(frame, this.actor, search);
    // The folded groups would be out of reach below a list that may run to thousands.
    const isLast = ([group]) => search.isBlank && group === "held" && groups.held.length > PAGE;
    const rows = [...GROUPS]
      .sort((one, other) => isLast(one) - isLast(other))
      .flatMap(([group, [title, starts]]) => {
        if (!groups[group].length) return [];
        const path = `group ${group} ${search.isBlank}`;
        const isOpen = this.outline.isOpen(path, starts || !search.isBlank);
        const head = tagged(
          button("group", "fold", path, `${title} (${groups[group].length.toLocaleString("en")})`),
          { key: path },
        );
        head.setAttribute("aria-expanded", isOpen);
        const row = (belief) => this.row(belief, group, search);
        const isNews = search.isBlank && (group === "gained" || group === "dropped");
        return [
          head,
          ...(isOpen ? this.paged(group, groups[group], row, isNews ? NEWS : PAGE) : []),
        ];
      });
    const doubts = this.doubts(
      this.run.hasScene && search.isBlank
        ? []
        : mind.answers.filter((each) => search.finds(`${each.english}\n${each.formula}`)),
    );
    if (doubts.length)
      rows.push(
        heading(`Open questions (${doubts.length})`),
        ...this.paged("doubts", doubts, (line) => this.outline.list([line])),
      );
    return rows.length ? rows : [remark(search.isBlank ? "No beliefs yet." : "No belief matches.")];
  }

  // A belief keeps its row from step to step.
  row(belief, group, search) {
    const words =
      inBrief(belief) + (this.mind.isPresumed(belief, this.frame) ? ", presumably" : "");
    belief.row ??= Object.assign(
      tagged(button("", "belief", belief.formula), { key: `${this.actor} ${belief.id}` }),
      { title: belief.formula },
    );
    if (words !== belief.words || search !== belief.search)
      belief.row.replaceChildren(...prose(words, search));
    Object.assign(belief, { words, search });
    assign(belief.row, "class", `belief ${group}`);
    return belief.row;
  }

  revisions() {
    if (!this.run.revisions.length) return [remark("No belief had to be given up in this run.")];
    return this.paged("revisions", this.run.revisions, ([frame, actor, , , text], at) => {
      const title = element(
        "b",
        "",
        ...this.run.nameOf(actor),
        `Step ${this.run.stepOf(frame)}${frame > this.frame ? ", still to come" : ""}`,
      );
      return tagged(
        button(
          frame > this.frame ? "revision later" : "revision",
          "revision",
          at,
          title,
          ...prose(text),
        ),
        { key: at },
      );
    });
  }
}
