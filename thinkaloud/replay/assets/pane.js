// One run on the page: its scene, its story and its mind, and what a click in them does.

const TABS = ["story", "plan", "why", "beliefs", "revisions"];

class Pane {
  // `host` has `go(step)` and `show(changes)`. `suffix` tells a second pane's elements from the
  // first's.
  constructor(run, host, suffix) {
    Object.assign(this, {
      run,
      host,
      frame: 0,
      pages: new Map(),
      scrolls: new Map(),
      search: new Search(""),
    });
    Object.assign(this, this.usual);
    this.node = element("div", "pane", byId("pane").content.cloneNode(true));
    this.parts = {};
    for (const part of this.node.querySelectorAll("[class]")) this.parts[part.classList[0]] = part;
    for (const name of [
      "scene",
      "believed",
      "real",
      "actors",
      "legend",
      "notes",
      "zoom",
      "narration",
      "find",
      "doing",
      "search",
      "inspector",
      ...TABS.map((tab) => `tab-${tab}`),
    ]) {
      this.parts[name].id = name + suffix;
    }
    this.minds = run.minds.map((mind) => new Beliefs(run, mind));
    this.outline = new Outline(run);
    this.story = new Story(run, this.minds, this.parts.narration);
    this.stage = new Stage(this);
    this.furnish();
    this.connect();
  }

  // What a URL may change. An agent with words of its own would have an empty map, so hers is the
  // real one.
  get usual() {
    return { actor: 0, real: this.run.keepsNoMap && this.run.hasTruth, tab: "story", chosen: {} };
  }

  furnish() {
    const { run, parts } = this;
    parts.scene.hidden = !run.hasScene;
    parts.real.parentNode.hidden = !run.hasTruth;
    parts["tab-plan"].hidden = parts.plan.hidden = parts.next.hidden = !run.hasWorld;
    parts["tab-revisions"].hidden = !run.revisions.length;
    parts["tab-revisions"].append(element("span", "count", ` (${run.revisions.length})`));
    parts.name.hidden = !run.name;
    parts.actors.hidden = !run.isTeam;
    parts.actors.append(
      ...run.minds.map(({ name }, actor) => painted(button("", "actor", actor, name), actor)),
    );
    if (!run.hasScene) parts.mind.prepend(parts.actors);
    if (!run.hasScene) parts.side.prepend(parts.name);
    this.node.classList.toggle("no-world", !run.hasWorld);
  }

  connect() {
    const { node, parts } = this;
    node.addEventListener("click", (event) => {
      const target = event.target.closest("[data-do]");
      if (target) this.obey(target.dataset.do, target.dataset.what, target);
      else if (!node.classList.contains("active")) this.host.show({ active: this });
    });
    const point = ({ target }) => {
      const line = target.closest(".line, .belief, .revision, .upcoming, .next, .frame > *");
      this.stage.light(
        line ? this.run.placesIn([line.dataset.formulas ?? line.title], line.textContent) : [],
      );
    };
    parts.side.addEventListener("pointerover", point);
    parts.side.addEventListener("focusin", point);
    parts.side.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.stage.light([]),
    );
    parts.search.addEventListener("input", () => {
      this.search = new Search(parts.search.value);
      this.pages.clear();
      this.drawMind();
      parts.inspector.scrollTop = 0;
    });
    parts.find.addEventListener("input", () => {
      this.story.fill(new Search(parts.find.value));
      this.story.draw(this.frame);
    });
    parts.inspector.addEventListener("scroll", () => {
      const { bottom } = parts.inspector.getBoundingClientRect();
      const more = [...parts.inspector.querySelectorAll(".endless")].find(
        (row) => Math.abs(row.getBoundingClientRect().top - bottom + 100) < 300,
      );
      if (more) this.obey("more", more.dataset.what);
    });
    new ResizeObserver(() => this.story.redraw()).observe(parts.narration);
  }

  obey(command, what, target) {
    const { run, host } = this;
    const { camera } = this.stage;
    const choose = (chosen, changes = {}, step = undefined) => {
      Object.assign(this, { chosen, tab: "why" }, changes);
      this.stage.light([]);
      host.go(step, { active: this, isVisit: true });
    };
    const toggle = () =>
      this.outline.choices.set(what, target.getAttribute("aria-expanded") !== "true");
    switch (command) {
      case "place": {
        const actor = Number(target.closest("figure").dataset.actor);
        return choose({ place: what }, actor < 0 ? {} : { actor });
      }
      case "belief":
        return choose({ belief: what });
      case "revision":
        return choose(
          { revision: Number(what) },
          { actor: run.revisions[what][1] },
          run.stepOf(run.revisions[what][0]),
        );
      case "step":
        return host.go(Number(what), { active: this, isVisit: true });
      case "jump": {
        // A place would say something else at that step, so the proof itself becomes what is
        // chosen.
        const root = target.closest(".inspector > ul > li[data-belief]");
        if (root && "place" in this.chosen)
          this.chosen = {
            belief: this.minds[this.actor].byId.get(Number(root.dataset.belief)).formula,
          };
        return host.go(Number(what), { active: this, isVisit: true });
      }
      case "fold":
      case "source":
        toggle();
        break;
      case "more":
        this.pages.set(what, (this.pages.get(what) ?? 0) + 1);
        break;
      case "tab":
        this.tab = what;
        break;
      case "actor":
        Object.assign(this, {
          actor: Number(what),
          chosen: "revision" in this.chosen ? {} : this.chosen,
        });
        camera.follows = true;
        break;
      case "believed":
      case "real":
        this.real = command === "real" && run.hasTruth;
        break;
      case "key":
        pressed(target, this.parts.legend.classList.toggle("shown"));
        break;
      case "in":
      case "out":
        camera.zoom(command === "in" ? 1.5 : 1 / 1.5);
        break;
      case "zoom":
        camera.toggle();
        break;
    }
    host.show({ active: this });
    if (command === "source")
      target.closest("li").querySelector(".source")?.scrollIntoView({ block: "nearest" });
  }

  // Each tab and each choice keeps its own place in the panel.
  drawMind() {
    const { parts } = this;
    const tab = this.tab === "why" || this.tab === "revisions" ? this.tab : "beliefs";
    const subject = tab === "why" ? JSON.stringify(this.chosen) : tab;
    const isOther = subject !== this.subject;
    if (isOther) this.scrolls.set(this.subject, parts.inspector.scrollTop);
    refill(
      parts.inspector,
      tab === "why" ? new Reasons(this).why(this.chosen) : new Lists(this)[tab](this.search),
    );
    parts.search.toggleAttribute("hidden", tab !== "beliefs");
    if (isOther) parts.inspector.scrollTop = this.scrolls.get(subject) ?? 0;
    this.subject = subject;
  }

  // `isCompact` pages have room for one panel beside the map, and draw no other.
  draw(step, isCompact) {
    const { run, parts } = this;
    this.frame = run.frameOf(step);
    const tab = isCompact || TABS.indexOf(this.tab) > 1 ? this.tab : "beliefs";
    const hadFocus =
      parts.side.contains(document.activeElement) &&
      parts.side.dataset.tab !== tab &&
      document.activeElement;
    assign(parts.side, "data-tab", tab);
    for (const each of TABS) pressed(parts[`tab-${each}`], each === tab);
    [...parts.actors.children].forEach((each, actor) => pressed(each, actor === this.actor));
    if (run.name)
      parts.name.replaceChildren(
        element("b", "", run.name),
        run.hasWorld ? `, score ${run.frames[this.frame].score}` : "",
      );
    this.stage.draw();
    if (TABS.indexOf(tab) > 1) this.drawMind();
    if (run.hasWorld && (!isCompact || tab === "plan")) refill(parts.doing, planRows(this));
    if (isCompact) parts.next.replaceChildren(...nextAction(run, this.frame));
    if (hadFocus && !hadFocus.checkVisibility()) parts[`tab-${tab}`].focus();
    // Last, since scrolling makes the browser lay the page out.
    this.story.draw(this.frame);
    this.outline.scrollSources(parts.side);
  }
}
