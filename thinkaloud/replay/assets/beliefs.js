// What one mind held at a frame: lists of beliefs, their proofs, and the revisions.

const MOST_LISTED = 60;
const LEVELS_OPEN = 2;
const HOW = new Map(Object.entries({
  told: "I was told", taken: "I accepted this", rule: "by a rule", parts: "by its parts",
  set: "as part of a set", cases: "by cases", supposition: "supposing otherwise fails",
  definition: "by definition", check: "I checked", default: "a default",
}));
const WHY_DROPPED = new Map(Object.entries({
  replaced: "a new value took its place", revised: "it conflicted with what I trust more",
  unsupported: "it rested on something that I dropped", disbelieved: "I withdrew it",
  lapsed: "I only presumed it, and something now speaks against it",
}));

class Beliefs {
  // `choose` is given the number of a belief that is clicked.
  constructor(mind, choose) {
    this.choose = choose;
    this.all = mind.beliefs.map(([id, history]) => {
      const { formula, english } = history[0][1];
      const isRule = /\?|=>|[{]|^(all|normally|ActPlan|GoalPlan|Effect|Precondition|when\w+|ifdo)\(/.test(formula);
      return { id, history, formula, english, isRule, text: `${formula}\n${english}`.toLowerCase() };
    });
    this.hasDefaults = this.all.some(({ history }) => history[0][1].by === "default");
    this.byId = new Map(this.all.map((belief) => [belief.id, belief]));
    this.byFormula = new Map(this.all.map((belief) => [belief.formula, belief]));
  }

  holds(belief, frame) {
    return valueAt(belief.history, frame)?.by !== undefined;
  }

  // The numbers of the beliefs whose proofs rest on a default.
  presumed(frame) {
    const found = new Set(), users = new Map();
    for (const { id, history } of this.hasDefaults ? this.all : []) {
      const now = valueAt(history, frame);
      if (now?.by === "default") found.add(id);
      for (const ground of [...(now?.premises ?? []), ...(now?.rules ?? [])]) {
        if (!users.has(ground)) users.set(ground, []);
        users.get(ground).push(id);
      }
    }
    const defaults = [...found];
    for (const id of found) users.get(id)?.forEach((user) => found.add(user));
    defaults.forEach((id) => found.delete(id));
    return found;
  }

  listed(title, beliefs, change = "", presumed = new Set()) {
    if (!beliefs.length) return [];
    const sign = { gained: "+", dropped: "\u2212" }[change] ?? "\u00b7";
    const rows = beliefs.slice(0, MOST_LISTED).map((belief) => {
      const words = belief.english + (presumed.has(belief.id) ? ", presumably" : "");
      const parts = [element("span", "sign", sign), element("span", "words", ...prose(words))];
      const row = button(`belief ${change}`, () => this.choose(belief.id), ...parts);
      row.title = belief.formula;
      return row;
    });
    const more = beliefs.length - rows.length;
    if (more) rows.push(element("p", "quiet", `and ${more} more; search to find one`));
    return [element("h2", "", `${title} (${beliefs.length})`), ...rows];
  }

  // The newest first, and conclusions before what they rest on.
  overview(frame, search) {
    const words = search.trim().toLowerCase();
    const groups = { gained: [], dropped: [], held: [], rules: [] };
    for (const belief of this.all) {
      const [since, now] = entryAt(belief.history, frame) ?? [];
      if (!now || (words && !belief.text.includes(words))) continue;
      if (now.by === undefined) since === frame && groups.dropped.push(belief);
      else if (belief.isRule && (since < frame || frame === 0)) groups.rules.push(belief);
      else groups[since === frame && now.gained ? "gained" : "held"].push(belief);
    }
    const presumed = this.presumed(frame);
    const parts = [
      ...this.listed("New at this step", groups.gained.reverse(), "gained", presumed),
      ...this.listed("Dropped at this step", groups.dropped, "dropped"),
      ...this.listed("Held from before", groups.held.reverse(), "", presumed),
      ...this.listed("Rules and plans", groups.rules),
    ];
    return parts.length ? parts : [element("p", "quiet", words ? "No belief matches." : "No beliefs yet.")];
  }

  // Branches are built when they are opened, so a long proof costs only what is looked at.
  proof(id, frame, depth = 0, isRule = false) {
    const belief = this.byId.get(id);
    const now = belief && valueAt(belief.history, frame);
    if (now?.by === undefined) {
      const words = belief ? `${belief.english} (no longer believed)` : "(not in the transcript)";
      return element("div", "proof quiet", words);
    }
    const how = (isRule && now.by !== "default" ? "the rule" : HOW.get(now.by) ?? now.by) + (now.place ? `, ${now.place}` : "");
    const formula = depth || belief.formula === belief.english ? [] : [element("code", "how", belief.formula)];
    const label = [element("span", depth ? "words" : "words claim", ...prose(belief.english)), ...formula, element("span", "how", how)];
    const grounds = [...(now.premises ?? []).map((each) => [each, false]), ...(now.rules ?? []).map((each) => [each, true])];
    if (!grounds.length) return element("div", `proof${isRule ? " rule" : ""}`, element("div", "", ...label));

    const node = element("details", "proof", element("summary", "", ...label));
    const unfold = () => {
      if (node.children.length > 1) return;
      for (const [each, asRule] of grounds) node.append(this.proof(each, frame, depth + 1, asRule));
    };
    node.addEventListener("toggle", unfold);
    if (depth < LEVELS_OPEN) {
      unfold();
      node.open = true;
    }
    return node;
  }

  aboutBelief(id, frame) {
    const belief = this.byId.get(id);
    const verb = this.presumed(frame).has(id) ? "presume" : "believe";
    if (this.holds(belief, frame)) return [element("h2", "", `Why I ${verb} it`), this.proof(id, frame)];
    const [since, loss] = entryAt(belief.history, frame) ?? [];
    const heading = [element("h2", "", "Not believed at this step"), element("p", "", element("b", "", belief.english))];
    if (!loss) return [...heading, element("p", "", `I come to believe it at step ${run.frames[belief.history[0][0]].step}.`)];
    const why = `I dropped it at step ${run.frames[since].step}: ${WHY_DROPPED.get(loss.why) ?? loss.why}.`;
    const causes = loss.because.map((each) => this.proof(each, since, 1));
    const before = since && this.holds(belief, since - 1) ? [element("h2", "", "Why I had believed it"), this.proof(id, since - 1)] : [];
    return [...heading, element("p", "", why), ...causes, ...before];
  }

  aboutRevision([frame, , dropped, conflict, text]) {
    const rivals = conflict.map((formula) => this.byFormula.get(formula) ?? formula).reverse();
    return [
      element("h2", "", `Given up at step ${run.frames[frame].step}`),
      element("p", "", element("b", "", this.byFormula.get(dropped)?.english ?? dropped)),
      element("p", "", ...prose(text)),
      element("h2", "", "It conflicts with these, newest first"),
      ...rivals.map((each) => (each.history ? this.proof(each.id, frame, 1, each.isRule) : element("div", "proof", each))),
    ];
  }

  // `place` is null if she has not mapped it. `here` has the agents in it, and the links from it.
  aboutPlace(name, title, place, here, frame) {
    const marks = place?.marks ?? [];
    const formulas = [...marks, place ?? {}, ...here].flatMap((each) => each.formulas ?? []);
    const reasons = [...new Set(formulas)].map((each) => this.byFormula.get(each))
      .filter((belief) => belief && this.holds(belief, frame));
    const remarks = place ? marks.filter(({ kind }) => kind === "chance").map((mark) => `There is a ${wordsFor(mark)}.`) : ["It is not on my map."];
    const mention = new RegExp(`(^|[ ({[])${name.replace(/[^\w\s]/g, "\\$&")}($|[,)}\\]])`);
    const others = this.all.filter((belief) =>
      !belief.isRule && mention.test(belief.formula) && this.holds(belief, frame) && !reasons.includes(belief));
    return [
      element("h2", "", title),
      ...remarks.map((remark) => element("p", "", remark)),
      ...reasons.map((belief) => this.proof(belief.id, frame)),
      ...this.listed("Also about this place", others),
    ];
  }
}
