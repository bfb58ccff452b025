// The page: one state, one `show` that changes it and draws, and the controls that call `show`.

const FRAMES_NARRATED = 20;
const TABS = ["beliefs", "proof", "revisions"];
const ICONS = { Play: "M6 3v14l11-7z", Pause: "M5 4h3.5v12H5zM11.5 4H15v12h-3.5z" };

// `actor` is whose mind is inspected, and `chosen` a place, a belief or a revision of theirs.
const state = { frame: 0, actor: 0, real: false, zoomed: false, tab: "beliefs", chosen: null, timer: null };

const inspect = (chosen, more = {}) => show({ chosen, tab: "proof", ...more });
const minds = run.minds.map((mind) => new Beliefs(mind, (id) => inspect({ id })));
const choosePlace = (actor, place) => {
  inspect({ place }, actor < 0 ? {} : { actor });
  byId("mind").scrollIntoView({ block: "nearest" });
};
const boards = run.minds.map((mind, actor) => new Board(mind.view, actor, choosePlace));
const realBoard = new Board(run.real, -1, choosePlace);

// An agent with words of its own would have an empty map throughout, so the real one is shown first.
const keepsNoMap = run.minds.every(({ view }) => !view.places.length && !view.notes.length);

const pressed = (target, isOn) => target.setAttribute("aria-pressed", isOn);
const nameOf = (actor) => (isTeam && actor >= 0 ? [painted(element("b", "", `${run.minds[actor].name}: `), actor)] : []);

function drawScene() {
  const shown = state.real ? [realBoard] : state.zoomed ? [boards[state.actor]] : boards;
  for (const board of [realBoard, ...boards]) board.node.hidden = !shown.includes(board);
  for (const board of shown) board.draw(state);
  byId("boards").style.gridTemplateColumns = `repeat(${Math.ceil(Math.sqrt(shown.length))}, 1fr)`;
  const notes = valueAt((state.real ? run.real : run.minds[state.actor].view).notes, state.frame) ?? [];
  byId("notes").textContent = keepsNoMap && !state.real ? "This agent has no beliefs to map" : notes.join(" ");
  pressed(byId("believed"), !state.real);
  pressed(byId("real"), state.real);
  pressed(byId("zoom"), state.zoomed);
}

function narrated(frame, position) {
  const { step, actor, action, reward } = frame;
  const deed = action ? [`${step}. `, ...(run.hasWorld ? nameOf(actor) : []), action] : ["At the start"];
  const paid = reward ? [element("span", Math.abs(reward) > 1 ? "quiet" : "quiet small", ` ${reward > 0 ? "+" : ""}${reward}`)] : [];
  const node = element("li", position === state.frame ? "frame now" : "frame", button("", () => go(position), ...deed), ...paid);
  let named = -1;
  for (const [kind, speaker, text] of frame.lines) {
    if (kind === "perceived") {
      node.append(element("p", kind, ...nameOf(speaker), `Senses: ${text}`));
    } else {
      node.append(element("p", kind, ...(speaker === named ? [] : nameOf(speaker)), ...prose(text)));
      named = speaker;
    }
  }
  return node;
}

function drawStory() {
  const first = Math.max(0, state.frame - FRAMES_NARRATED);
  const list = byId("narration");
  list.replaceChildren(...run.frames.slice(first, state.frame + 1).map((frame, i) => narrated(frame, first + i)));
  list.scrollTop = list.lastChild.offsetTop;

  const next = run.frames[Math.min(state.frame + 1, lastFrame)];
  const whose = isTeam ? `, for ${run.minds[next.actor].name}` : "";
  byId("chain-title").textContent = `The chain of acts${state.frame < lastFrame ? "" : " at the end"}${whose}`;
  const chain = byId("chain");
  chain.replaceChildren(...next.chain.slice(-MOST_LISTED).map((act) => element("li", "", element("code", "", act))));
  chain.scrollTop = chain.scrollHeight;
}

function revisionRows() {
  if (!run.revisions.length) return [element("p", "quiet", "No belief had to be given up in this run. Fluents that merely changed are under Beliefs.")];
  const next = run.revisions.findLastIndex(([frame]) => frame <= state.frame);
  const first = Math.max(0, next - MOST_LISTED / 2);
  return run.revisions.slice(first, first + MOST_LISTED).map((revision) => {
    const [frame, actor, , , text] = revision;
    const open = () => inspect({ revision }, { frame, actor });
    const heading = element("b", "", ...nameOf(actor), `Step ${run.frames[frame].step}${frame > state.frame ? ", still to come" : ""}`);
    return button(frame > state.frame ? "revision later" : "revision", open, heading, ...prose(text));
  });
}

function proofRows() {
  const { chosen, frame, actor } = state;
  if (!chosen) return [element("p", "quiet", `Click ${hasScene ? "a place or " : ""}a belief to see its proof.`)];
  if (chosen.revision) return minds[actor].aboutRevision(chosen.revision);
  if ("id" in chosen) return minds[actor].aboutBelief(chosen.id, frame);
  const known = boards[actor].placeAt(chosen.place, frame);
  const place = known ?? realBoard.placeAt(chosen.place, frame) ?? realGrid.get(chosen.place);
  const { agents, links } = run.minds[actor].view;
  const here = [
    ...(valueAt(agents, frame) ?? []).filter((agent) => agent.place === chosen.place),
    ...(valueAt(links, frame) ?? []).filter((link) => link.from === chosen.place),
  ];
  return minds[actor].aboutPlace(chosen.place, place ? titleOf(place) : chosen.place, known, here, frame);
}

function drawMind() {
  const rows = {
    beliefs: () => minds[state.actor].overview(state.frame, byId("search").value),
    proof: proofRows,
    revisions: revisionRows,
  };
  byId("inspector").replaceChildren(...rows[state.tab]());
  byId("search").hidden = state.tab !== "beliefs";
  for (const tab of TABS) pressed(byId(`tab-${tab}`), tab === state.tab);
  [...byId("actors").children].forEach((each, actor) => pressed(each, actor === state.actor));
}

function drawTimeline() {
  const { step, score } = run.frames[state.frame];
  const label = state.timer ? "Pause" : "Play";
  byId("scrub").value = state.frame;
  const total = element("span", "", run.hasWorld ? `Score ${score}` : "");
  byId("position").replaceChildren(`Step ${step} of ${run.frames[lastFrame].step} `, total);
  byId("play").setAttribute("aria-label", label);
  byId("play-icon").setAttribute("d", ICONS[label]);
}

function show(changes) {
  Object.assign(state, changes);
  if (hasScene) drawScene();
  drawMind();
  drawTimeline();
  // Last, since scrolling makes the browser lay the page out.
  drawStory();
  byId("inspector").scrollTop = 0;
}

function pause() {
  clearInterval(state.timer);
  state.timer = null;
}

function go(frame) {
  pause();
  show({ frame: Math.max(0, Math.min(lastFrame, frame)) });
}

function play() {
  pause();
  const tick = () => (state.frame + 1 < lastFrame ? show({ frame: state.frame + 1 }) : go(lastFrame));
  const timer = setInterval(tick, 1000 / byId("speed").value);
  show({ timer, frame: state.frame < lastFrame ? state.frame : 0 });
}

const togglePlay = () => (state.timer ? go(state.frame) : play());

function setDark(isDark) {
  document.documentElement.className = isDark ? "dark" : "light";
}

const toggleDark = () => setDark(document.documentElement.className !== "dark");

const KEYS = new Map(Object.entries({
  ArrowRight: () => go(state.frame + 1),
  ArrowLeft: () => go(state.frame - 1),
  // A presenter's clicker sends these two.
  PageDown: () => go(state.frame + 1),
  PageUp: () => go(state.frame - 1),
  Home: () => go(0),
  End: () => go(lastFrame),
  " ": togglePlay,
  r: () => byId("real").parentNode.hidden || show({ real: !state.real }),
  z: () => show({ zoomed: !state.zoomed }),
  d: toggleDark,
}));

function onKey(event) {
  const command = KEYS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const isTyping = event.target === byId("search");
  const isPressing = event.key === " " && event.target.matches("button:focus-visible, summary, select");
  if (!command || isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command();
}

function connectControls() {
  const clicks = {
    back: () => go(state.frame - 1),
    forward: () => go(state.frame + 1),
    play: togglePlay,
    believed: () => show({ real: false }),
    real: () => show({ real: true }),
    zoom: KEYS.get("z"),
    theme: toggleDark,
  };
  for (const tab of TABS) clicks[`tab-${tab}`] = () => show({ tab });
  for (const [id, command] of Object.entries(clicks)) byId(id).addEventListener("click", command);
  byId("scrub").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("speed").addEventListener("change", () => state.timer && play());
  byId("search").addEventListener("input", drawMind);
  document.addEventListener("keydown", onKey);
  // A button that was clicked lets go of the keyboard, so that the space bar still plays.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
}

function furnish() {
  document.querySelector("main").className = !hasScene ? "no-scene" : isTeam ? "team" : "";
  byId("scene").hidden = !hasScene;
  byId("real").parentNode.hidden = !run.real.places.length && !run.real.notes.length;
  byId("doing").hidden = !run.hasWorld;
  byId("zoom").hidden = !isLarge && !isTeam;
  byId("actors").hidden = !isTeam;
  byId("boards").append(realBoard.node, ...boards.map((board) => board.node));
  byId("legend").append(...legend());
  byId("scrub").max = lastFrame;
  if (run.revisions.length) byId("tab-revisions").append(` (${run.revisions.length})`);
  run.minds.forEach(({ name }, actor) => {
    const select = () => show({ actor, chosen: state.chosen && "place" in state.chosen ? state.chosen : null });
    byId("actors").append(button("", select, name));
  });
  for (const frame of new Set(run.revisions.map(([at]) => at))) {
    byId("flags").appendChild(element("i")).style.left = `${(100 * frame) / (lastFrame || 1)}%`;
  }
}

furnish();
connectControls();
// On a phone, only one small map at a time can be read.
state.zoomed = innerWidth < 600 && (isLarge || isTeam);
state.real = keepsNoMap;
go(run.opening);
