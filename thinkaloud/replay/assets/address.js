// The URL, whose fragment holds the step and what is chosen, as in #step=3&place=cell(2,+1).
// The fields of a second run end in 2.

const CHOICES = ["place", "belief", "revision"];

function fragmentOf(step, panes) {
  const fields = new URLSearchParams({ step });
  panes.forEach(({ run, usual, actor, real, tab, chosen }, at) => {
    const set = (name, value) => fields.set(name + (at ? 2 : ""), value);
    if (actor) set("actor", run.minds[actor].name);
    if (real !== usual.real) set("view", real ? "real" : "believed");
    for (const [name, value] of Object.entries(chosen))
      set(name, name === "revision" ? value + 1 : value);
    if (tab !== (Object.keys(chosen).length ? "why" : usual.tab)) set("tab", tab);
  });
  return `#${fields.toString().replace(/%2[89C]/g, decodeURIComponent)}`;
}

// Sets the panes as a fragment says, passing over whatever the run does not have. Gives its step,
// or NaN.
function follow(fragment, panes) {
  const fields = new URLSearchParams(fragment.slice(1));
  panes.forEach((pane, at) => {
    const { run, usual } = pane;
    const get = (name) => fields.get(name + (at ? 2 : ""));
    const [place, belief, number] = CHOICES.map(get);
    const bare = (name) => name?.replace(/\s/g, "");
    const spelt = (typed, names) => typed && [...names].find((name) => bare(name) === bare(typed));
    const known = spelt(place, run.places.keys());
    const formula =
      spelt(
        belief,
        pane.minds.flatMap((mind) => [...mind.byFormula.keys()]),
      ) ?? belief;
    const revision = run.revisions[number - 1];
    const chosen = known
      ? { place: known }
      : formula
        ? { belief: formula }
        : revision
          ? { revision: number - 1 }
          : {};
    const tab = TABS.find((each) => each === get("tab") && !pane.parts[`tab-${each}`].hidden);
    Object.assign(pane, {
      chosen,
      actor:
        "revision" in chosen
          ? revision[1]
          : Math.max(
              0,
              run.minds.findIndex(({ name }) => name === get("actor")),
            ),
      real: get("view") ? get("view") === "real" && run.hasTruth : usual.real,
      tab: tab ?? (Object.keys(chosen).length ? "why" : usual.tab),
    });
  });
  return parseInt(fields.get("step"), 10);
}

// Browsers refuse a page that rewrites its address too often, so it waits for a run of steps to
// end.
const address = {
  wanted: null,
  timer: null,

  flush() {
    if (this.wanted !== null && this.wanted !== location.hash)
      history.replaceState(null, "", this.wanted);
    this.wanted = null;
  },

  // A visit is a change that the Back button undoes.
  write(fragment, isVisit) {
    if (isVisit) this.flush();
    if (isVisit && fragment !== location.hash) history.pushState(null, "", fragment);
    this.wanted = fragment;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), 120);
  },
};
