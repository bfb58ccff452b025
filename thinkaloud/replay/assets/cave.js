// The map. A room is drawn again only when its picture changes, which keeps large caves quick.

const ROOM = 100;
const ZOOMED_ROOMS = 9;
const TURNS = { east: 0, south: 90, west: 180, north: 270 };
const LEGEND = {
  explorer: "agent", visited: "visited", safe: "safe", unknown: "unknown", pit: "pit",
  wumpus: "wumpus", gold: "gold", breeze: "breeze", stench: "stench", wall: "wall",
};

// Every board has the same extent throughout, so that nothing jumps as the map grows.
const extent = [0, 0];
for (const view of [run.real, ...run.minds.map((mind) => mind.view)]) {
  for (const [x, y] of view.rooms) {
    extent[0] = Math.max(extent[0], x + 1);
    extent[1] = Math.max(extent[1], y + 1);
  }
}
const realRooms = new Set(run.real.rooms.map(([x, y]) => `${x},${y}`));
const hasPicture = extent[0] > 0;
const isLarge = Math.max(...extent) > ZOOMED_ROOMS + 2;

const icon = (name, x = 0, y = 0, scale = 1) =>
  shape("use", { href: `#${name}`, transform: `translate(${x} ${y}) scale(${scale})` });

// What to draw in a room: its class, its icons and chances, and the same in words.
function depict(picture, { isReal, isWumpusDead, isOccupied }) {
  if (!picture) return { kind: "unnamed", parts: [], words: "not on the map" };
  const has = (mark) => picture.marks.includes(mark);
  if (has("wall")) return { kind: "wall", parts: [icon("wall")], words: "wall" };
  const things = ["pit", "wumpus", "gold"].filter(has)
    .map((thing) => (thing === "wumpus" && isWumpusDead ? "dead" : thing));
  const chances = ["pit", "wumpus"].filter((thing) => thing in picture.chances);
  let kind = ["visited", "safe"].find(has) ?? "unknown";
  if (isReal) kind = "floor";
  if (things.includes("pit") || things.includes("wumpus")) kind = "danger";

  const parts = [];
  const isCrowded = isOccupied || chances.length > 0;
  things.forEach((thing, place) => {
    if (isCrowded) parts.push(icon(thing, 57 - 56 * (place % 2), 56, 0.42));
    else if (things.length === 1) parts.push(icon(thing, 5, 8, 0.9));
    else parts.push(icon(thing, 2 + (42 * place) / (things.length - 1), 36 - 10 * (place % 2), 0.56));
  });
  if (!things.length && !isCrowded && kind !== "floor") parts.push(icon(kind));
  if (has("breeze")) parts.push(icon("breeze", 6, 5, 0.28));
  if (has("stench")) parts.push(icon("stench", 66, 6, 0.28));
  chances.forEach((thing, row) => {
    const y = chances.length + things.length > 1 ? 33 + 34 * row : 50;
    parts.push(icon(thing, 7, y - 17, 0.33));
    parts.push(shape("text", { x: 91, y }, percent(picture.chances[thing])));
  });
  const odds = chances.map((thing) => `${percent(picture.chances[thing])} chance of ${thing}`);
  return { kind, parts, words: [...picture.marks, ...odds].join(", ") || "unknown" };
}

class Board {
  // `actor` is whose view this is, or -1 for the cave as it is.
  constructor(view, actor, onChoose) {
    this.view = view;
    this.actor = actor;
    const histories = new Map([...realRooms].map((key) => [key, []]));
    for (const [x, y, history] of view.rooms) histories.set(`${x},${y}`, history);
    this.rooms = [...histories].map(([key, history]) => {
      const [x, y] = key.split(",").map(Number);
      const node = shape("g", { transform: `translate(${x * ROOM} ${y * ROOM})`, "data-room": key });
      node.setAttribute("role", "button");
      if (!isLarge) node.setAttribute("tabindex", 0);
      node.addEventListener("click", () => onChoose(actor, x, y));
      node.addEventListener("keydown", (event) => event.key === "Enter" && onChoose(actor, x, y));
      return { x, y, history, node, exists: realRooms.has(key) };
    });
    this.explorers = new Map();
    this.axes = shape("g", { class: "axis" });
    this.floor = shape("svg", {});
    for (const room of this.rooms) this.floor.append(room.node);
    this.svg = shape("svg", {}, this.axes, this.floor);
    this.caption = isTeam && actor >= 0 ? run.minds[actor].name : "";
    this.node = painted(element("figure", isLarge ? "large" : "", this.svg), actor);
  }

  draw({ frame, zoomed, chosen, actor }) {
    const agents = valueAt(this.view.agents, frame) ?? [];
    const isWumpusDead = valueAt(this.view.wumpusDead, frame);
    const isMine = this.actor < 0 || this.actor === actor;
    for (const room of this.rooms) {
      const picture = valueAt(room.history, frame);
      const isOccupied = agents.some(({ x, y }) => x === room.x && y === room.y);
      const isChosen = isMine && chosen?.x === room.x && chosen?.y === room.y;
      const mood = [isOccupied, isChosen, isWumpusDead && picture?.marks.includes("wumpus")].join();
      if (picture === room.picture && mood === room.mood) continue;
      Object.assign(room, { picture, mood });
      const { kind, parts, words } = depict(picture, { isReal: this.actor < 0, isWumpusDead, isOccupied });
      room.node.setAttribute("class", `room ${kind}${isChosen ? " chosen" : ""}`);
      room.node.style.display = picture || room.exists ? "" : "none";
      room.node.replaceChildren(
        shape("title", {}, `(${room.x}, ${room.y}): ${words}`),
        shape("rect", { x: 4, y: 4, width: 92, height: 92, rx: 10 }),
        ...parts,
      );
    }
    this.drawAgents(agents);
    const followed = agents.find(({ name }) => name === run.minds[actor].name) ?? agents[0];
    this.look(zoomed ? followed ?? { x: 0, y: 0 } : null);
    this.node.classList.toggle("zoomed", zoomed);
    this.node.classList.toggle("current", this.actor === actor);
  }

  drawAgents(agents) {
    for (const node of this.explorers.values()) node.style.display = "none";
    for (const { name, x, y, facing } of agents) {
      if (!this.explorers.has(name)) {
        const label = isTeam ? [shape("text", { x: 17, y: 90 }, name.slice(0, 1).toUpperCase())] : [];
        const made = shape("g", { class: "explorer" }, icon("explorer"), ...label);
        if (isLarge) made.append(shape("circle", { class: "halo", cx: 50, cy: 50, r: 95 }));
        this.explorers.set(name, painted(made, run.minds.findIndex((mind) => mind.name === name)));
        this.floor.append(made);
      }
      // Those who share a room stand a little apart.
      const mates = agents.filter((other) => other.x === x && other.y === y);
      const aside = 30 * (mates.findIndex((other) => other.name === name) - (mates.length - 1) / 2);
      const node = this.explorers.get(name);
      node.style.display = "";
      node.style.transform = `translate(${x * ROOM + aside / Math.max(1, mates.length - 1)}px, ${y * ROOM}px)`;
      node.firstChild.setAttribute("transform", `rotate(${TURNS[facing] ?? 0} 50 50)`);
    }
  }

  // Frames the rooms round a centre, or with null the whole cave.
  look(centre) {
    const [width, height] = extent.map((most) => (centre ? Math.min(most, ZOOMED_ROOMS) : most));
    const start = (at, size, most) => Math.max(0, Math.min(at - (size >> 1), most - size));
    const left = centre ? start(centre.x, width, extent[0]) : 0;
    const top = centre ? start(centre.y, height, extent[1]) : 0;
    const box = [left, top, width, height].map((rooms) => rooms * ROOM).join(" ");
    if (box === this.floor.getAttribute("viewBox")) return;
    this.floor.setAttribute("viewBox", box);
    this.floor.setAttribute("width", width * ROOM);
    this.floor.setAttribute("height", height * ROOM);

    const longest = Math.max(width, height);
    const font = 9 + 2.4 * longest;
    const margin = font * 1.6;
    const above = margin * (this.caption ? 2.5 : 1);
    this.svg.setAttribute("viewBox", `${-margin} ${-above} ${width * ROOM + margin} ${height * ROOM + above}`);
    this.axes.setAttribute("font-size", font);
    this.axes.replaceChildren(shape("text", { class: "caption", x: (width * ROOM) / 2, y: -1.7 * margin }, this.caption));
    for (let at = 0; at < longest; at += Math.ceil(longest / 17)) {
      const along = (at + 0.5) * ROOM;
      if (at < width) this.axes.append(shape("text", { x: along, y: -margin / 2 }, left + at));
      if (at < height) this.axes.append(shape("text", { x: -margin / 2, y: along }, top + at));
    }
  }
}

function legend() {
  return Object.entries(LEGEND).map(([name, words]) =>
    element("li", "", shape("svg", { viewBox: "12 12 76 76" }, icon(name)), words));
}
