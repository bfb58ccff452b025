// The page: the step that its panes share, and the controls that change it.

const ICONS = { Play: "M6 3v14l11-7z", Pause: "M5 4h3.5v12H5zM11.5 4H15v12h-3.5z" };
const FLAGS = {
  revised: "belief given up",
  replanned: "plan dropped",
  died: "death",
  parted: "the runs part",
};
const runs = data.runs.map((recorded) => new Run(recorded));
const firstStep = Math.min(...runs.map((run) => run.stepOf(0)));
const lastStep = Math.max(...runs.map((run) => run.stepOf(run.last)));
// Two maps of one world are easier to compare at one scale.
if (data.parting?.isOneGame)
  runs.forEach((run) => (run.extent = boxRound(runs.flatMap(({ everyPlace }) => everyPlace))));
const narrow = matchMedia("(max-width: 1000px), (max-height: 520px)");
const panes = runs.map((run, at) => new Pane(run, { go, show }, at ? "2" : ""));

// `active` is the pane that the keys work on, and the one whose panel a small screen shows.
const state = { step: data.opening, timer: null, active: panes[0] };

function show({ isVisit = false, ...changes } = {}) {
  Object.assign(state, changes);
  const isCompact = narrow.matches || panes.length > 1;
  document.body.classList.toggle("compact", isCompact);
  const label = state.timer ? "Pause" : "Play";
  const [run] = runs;
  const score =
    run.hasWorld && runs.length === 1 ? `Score ${run.frames[run.frameOf(state.step)].score}` : "";
  byId("scrub").value = state.step;
  byId("position").replaceChildren(
    `Step ${state.step} of ${lastStep} `,
    element("span", "", score),
  );
  assign(byId("play"), "aria-label", label);
  assign(byId("play-icon"), "d", ICONS[label]);
  for (const pane of panes) pane.node.classList.toggle("active", pane === state.active);
  for (const pane of panes) pane.draw(state.step, isCompact);
  address.write(fragmentOf(state.step, panes), isVisit);
}

// Going to a step pauses, and so does choosing something to read.
function go(step = state.step, changes = {}) {
  clearInterval(state.timer);
  show({ step: clamp(step, firstStep, lastStep), timer: null, ...changes });
}

function play() {
  clearInterval(state.timer);
  const tick = () => (state.step + 1 < lastStep ? show({ step: state.step + 1 }) : go(lastStep));
  show({
    timer: setInterval(tick, 1000 / byId("speed").value),
    step: state.step < lastStep ? state.step : firstStep,
  });
}

const togglePlay = () => (state.timer ? go() : play());
const setDark = (isDark) => (document.documentElement.className = isDark ? "dark" : "light");
const toggleDark = () => setDark(document.documentElement.className !== "dark");

// A browser may refuse a local file its storage.
function welcome(isWanted) {
  try {
    if (isWanted === false) localStorage.setItem("thinkaloud-welcomed", "yes");
    isWanted ??= !localStorage.getItem("thinkaloud-welcomed");
  } catch {
    isWanted ??= true;
  }
  byId("welcome").hidden = !isWanted;
}

function startSearch() {
  const { parts, tab } = state.active;
  if (tab !== "story" && tab !== "beliefs") state.active.obey("tab", "beliefs");
  (tab === "story" ? parts.find : parts.search).select();
}

const KEYS = new Map(
  Object.entries({
    ArrowRight: () => go(state.step + 1),
    ArrowLeft: () => go(state.step - 1),
    // A presenter's clicker sends these two.
    PageDown: () => go(state.step + 1),
    PageUp: () => go(state.step - 1),
    Home: () => go(firstStep),
    End: () => go(lastStep),
    " ": togglePlay,
    r: () => state.active.obey(state.active.real ? "believed" : "real"),
    z: () => state.active.obey("zoom"),
    "+": () => state.active.obey("in"),
    "=": () => state.active.obey("in"),
    "-": () => state.active.obey("out"),
    d: toggleDark,
    "/": startSearch,
    "?": () => byId("help").click(),
  }),
);

// Space presses a button only if the keyboard led to it. After a click, it plays.
let isTabbing = false;

function commandFor(event) {
  const isTyping = event.target.matches("[type=search]");
  const isPressing = event.key === " " && isTabbing && event.target.matches("button");
  if (
    isTyping ||
    isPressing ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return null;
  return KEYS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
}

function connectControls() {
  const clicks = {
    back: KEYS.get("ArrowLeft"),
    forward: KEYS.get("ArrowRight"),
    play: togglePlay,
    theme: toggleDark,
    help: () => [(byId("keys").hidden = false), welcome(byId("welcome").hidden)],
    dismiss: () => welcome(false),
    parting: () =>
      go(data.parting.step === null ? state.step : data.parting.step - 1, { isVisit: true }),
  };
  for (const [id, command] of Object.entries(clicks)) byId(id).addEventListener("click", command);
  byId("scrub").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("speed").addEventListener("change", () => state.timer && play());
  byId("flags").addEventListener(
    "click",
    ({ target }) => target.dataset.step && go(Number(target.dataset.step), { isVisit: true }),
  );
  document.addEventListener("pointerdown", () => (isTabbing = false));
  document.addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    if (event.key === "Escape") event.target.blur();
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    // Firefox would open the list of speeds whatever the page says.
    if (event.target === byId("speed")) byId("play").focus();
    command();
  });
  document.addEventListener(
    "keyup",
    (event) => event.key === " " && commandFor(event) && event.preventDefault(),
  );
  window.addEventListener("popstate", arrive);
  narrow.addEventListener("change", () => show());
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
}

function flags() {
  const drops = (run) =>
    run.minds
      .flatMap(({ plans }) => plans.map(({ history }) => history.at(-1)))
      .filter(([, now]) => now.dropped);
  const stepsOf = (frames) =>
    new Set(runs.flatMap((run) => frames(run).map((frame) => run.stepOf(frame))));
  const steps = {
    replanned: stepsOf((run) => drops(run).map(([frame]) => frame)),
    revised: stepsOf((run) => run.revisions.map(([frame]) => frame)),
    died: stepsOf((run) => run.deaths),
    parted: data.parting?.step ? [data.parting.step] : [],
  };
  return Object.entries(steps).flatMap(([kind, each]) =>
    [...each].map((step) => {
      const flag = Object.assign(tagged(element("i", `flag ${kind}`), { step }), {
        title: `Step ${step}: ${FLAGS[kind]}`,
      });
      flag.style.left = `${(100 * (step - firstStep)) / (lastStep - firstStep || 1)}%`;
      return flag;
    }),
  );
}

function arrive() {
  address.wanted = null;
  const step = follow(location.hash, panes);
  go(Number.isNaN(step) ? data.opening : step);
}

function furnish() {
  const main = document.querySelector("main");
  const hasScene = runs.some((run) => run.hasScene);
  main.className = `${panes.length > 1 ? "pair" : "single"}${hasScene ? "" : " no-scene"}`;
  main.classList.toggle("broad", runs[0].extent[2] > 12);
  main.append(...panes.map((pane) => pane.node));
  Object.assign(byId("scrub"), { min: firstStep, max: lastStep });
  // Room for the longest figures, so that the timeline keeps its length.
  const digits = runs[0].frames.reduce((most, { score }) => Math.max(most, `${score}`.length), 0);
  byId("position").style.setProperty("--steps", `Step ${lastStep} of ${lastStep}`.length);
  byId("position").style.setProperty(
    "--score",
    runs[0].hasWorld && runs.length === 1 ? digits + 8 : 0,
  );
  Object.assign(byId("parting"), { hidden: !data.parting, textContent: data.parting?.text });
  byId("clickable").hidden = !hasScene;
  byId("flags").append(...flags());
  welcome();
}

furnish();
connectControls();
arrive();
