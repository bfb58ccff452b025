// The scene. A place is drawn again only when it changes, which keeps large worlds quick.

const TILE = 100;
const ZOOMED_TILES = 9;
const TURNS = { east: 0, south: 90, west: 180, north: 270 };
const icons = new Map(run.icons);
const views = [run.real, ...run.minds.map((mind) => mind.view)];
const everyValue = (history) => history.map(([, value]) => value).filter(Boolean);
const isNamed = (place) => place.title !== undefined;

// The box round some places, as [left, top, width, height].
function boxRound(places) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 1 } of places) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + 1)];
  }
  return places.length ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}

// Every board has the same extent throughout, so that nothing jumps as the map grows.
const everyPlace = views.flatMap((view) => view.places.flatMap(([, history]) => everyValue(history)));
const extent = boxRound(everyPlace);
const grid = boxRound(everyPlace.filter((place) => !isNamed(place)));
const hasScene = everyPlace.length > 0 || views.some((view) => view.notes.length);
const isLarge = Math.max(extent[2], extent[3]) > ZOOMED_TILES + 2;
// Links need room between the places.
const SHRINK = views.some((view) => everyValue(view.links).some((links) => links.length)) ? 0.72 : 1;
const realGrid = new Map(run.real.places
  .map(([name, history]) => [name, everyValue(history)[0]])
  .filter(([, place]) => place && !isNamed(place)));

const paint = (colour) => (!colour ? "none" : colour.startsWith("#") ? colour : `var(--${colour})`);
const titleOf = (place) => place.title ?? `(${place.x}, ${place.y})`;
const middleOf = ({ x, y, width = 1 }) => [(x + width / 2) * TILE, (y + 0.5) * TILE];

// Text at the largest size, up to `size`, that fits in a width.
function fitted(text, x, y, size, width, attributes = {}) {
  const fontSize = Math.min(size, (1.55 * width) / Math.max(1, text.length));
  return shape("text", { x, y, "font-size": fontSize, ...attributes }, text);
}

// A mark's icon, or else its sign, in a box of 100 that is moved and scaled.
function figure({ name, sign = "", colour = "plain" }, x = 0, y = 0, scale = 1) {
  const parts = icons.get(name)?.map(({ d, fill, stroke, width = 1 }) =>
    shape("path", { d, fill: paint(fill), stroke: paint(stroke), "stroke-width": width }));
  const drawn = parts ?? [fitted(sign, 50, 50, 60, 88, { fill: paint(colour) })];
  return shape("g", { transform: `translate(${x} ${y}) scale(${scale})` }, ...drawn);
}

const wordsFor = ({ kind, name, sign, chance }) =>
  (kind === "chance" ? `${percent(chance ?? 0)} chance of ${name}` : name ?? sign);

// What to draw in a place: its tint, its figures, and the same in words.
function depict(place, isOccupied) {
  const marks = place.marks ?? [];
  const of = (...kinds) => marks.filter(({ kind }) => kinds.includes(kind));
  const [things, chances, [ground]] = [of("mark", "label"), of("chance").slice(0, 2), of("ground")];
  const parts = [];
  const isCrowded = isOccupied || chances.length > 0;
  things.forEach((thing, at) => {
    if (isCrowded) parts.push(figure(thing, 57 - 56 * (at % 2), 56, 0.42));
    else if (things.length === 1) parts.push(figure(thing, 5, 5, 0.9));
    else parts.push(figure(thing, 2 + (42 * at) / (things.length - 1), 36 - 10 * (at % 2), 0.56));
  });
  if (ground && !things.length && !isCrowded) parts.push(figure(ground));
  of("badge").slice(0, 2).forEach((badge, at) => parts.push(figure(badge, 5 + 60 * at, 5, 0.3)));
  chances.forEach(({ name, chance }, row) => {
    const y = chances.length + things.length > 1 ? 36 + 30 * row : 50;
    const known = meanings.get(name);
    if (known) parts.push(figure(known, 7, y - 17, 0.33));
    parts.push(fitted(percent(chance ?? 0), known ? 66 : 50, y, known ? 22 : 32, 80));
  });
  const inside = shape("g", {}, ...parts);
  const width = (place.width ?? 1) * TILE;
  const hasCaption = isNamed(place) && (parts.length > 0 || isOccupied);
  inside.setAttribute("transform", `translate(${width / 2 - 50} 0)${hasCaption ? " translate(10 0) scale(.8)" : ""}`);
  const title = !isNamed(place) ? [] : [fitted(place.title, width / 2, hasCaption ? 83 : 50, hasCaption ? 16 : 30, width - 20)];
  const tint = (of("mark").find(({ colour }) => colour !== "grey") ?? ground)?.colour ?? (things.length || isNamed(place) ? "plain" : "grey");
  return { tint, parts: [inside, ...title], words: marks.map(wordsFor).join(", ") };
}

// A line between two places, which bows if they are not side by side. Only a one-way link has a head.
function line(one, other, { text }, isMutual) {
  const [[x1, y1], [x2, y2]] = [middleOf(one), middleOf(other)];
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const bow = length > 1.5 * TILE ? 85 : 0;
  const [cx, cy] = [(x1 + x2) / 2 + (bow * (y2 - y1)) / length, (y1 + y2) / 2 - (bow * (x2 - x1)) / length];
  const [mx, my] = [(x1 + x2) / 4 + cx / 2, (y1 + y2) / 4 + cy / 2];
  const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const head = shape("path", { class: "head", d: "M-7-8L8 0-7 8z", transform: `translate(${mx} ${my}) rotate(${turn})` });
  const words = text === undefined ? [] : [fitted(text, mx, my - (isMutual ? 0 : 16), 14, 60)];
  return shape("g", { class: "link" }, shape("path", { d: `M${x1} ${y1}Q${cx} ${cy} ${x2} ${y2}` }), ...(isMutual ? [] : [head]), ...words);
}

class Board {
  // `actor` is whose view this is, or -1 for the world as it is.
  constructor(view, actor, onChoose) {
    this.view = view;
    this.actor = actor;
    const histories = new Map([...[...realGrid.keys()].map((name) => [name, []]), ...view.places]);
    this.tiles = new Map([...histories].map(([name, history]) => {
      const node = shape("g", { "data-place": name, role: "button" });
      if (!isLarge) node.setAttribute("tabindex", 0);
      node.addEventListener("click", () => onChoose(actor, name));
      node.addEventListener("keydown", (event) => event.key === "Enter" && onChoose(actor, name));
      return [name, { history, node }];
    }));
    this.pawns = new Map();
    this.axes = shape("g", { class: "axis" });
    this.links = shape("g", {});
    this.floor = shape("svg", {}, this.links);
    for (const { node } of this.tiles.values()) this.floor.append(node);
    this.svg = shape("svg", {}, this.axes, this.floor);
    this.caption = isTeam && actor >= 0 ? run.minds[actor].name : "";
    this.node = painted(element("figure", isLarge ? "large" : "", this.svg), actor);
  }

  placeAt(name, frame) {
    return valueAt(this.tiles.get(name)?.history ?? [], frame);
  }

  draw({ frame, zoomed, chosen, actor }) {
    const agents = (valueAt(this.view.agents, frame) ?? []).filter(({ place }) => this.placeAt(place, frame));
    const isMine = this.actor < 0 || this.actor === actor;
    for (const [name, tile] of this.tiles) {
      const place = valueAt(tile.history, frame);
      const isOccupied = agents.some((agent) => agent.place === name);
      const isChosen = isMine && chosen?.place === name;
      const mood = [isOccupied, isChosen].join();
      if (place === tile.place && mood === tile.mood) continue;
      Object.assign(tile, { place, mood });
      const where = place ?? realGrid.get(name);
      tile.node.style.display = where ? "" : "none";
      if (!where) continue;
      const { tint, parts, words } = place ? depict(place, isOccupied) : { tint: "absent", parts: [], words: "not on the map" };
      const [[x, y], width] = [middleOf(where), (where.width ?? 1) * TILE];
      tile.node.setAttribute("class", `tile ${tint}${isChosen ? " chosen" : ""}`);
      tile.node.style.setProperty("--tint", paint(tint));
      tile.node.style.transform = `translate(${x}px, ${y}px) scale(${SHRINK}) translate(${-width / 2}px, -50px)`;
      tile.node.replaceChildren(
        shape("title", {}, titleOf(where) + (words && `: ${words}`)),
        shape("rect", { x: 4, y: 4, width: width - 8, height: 92, rx: 10 }),
        ...parts,
      );
    }
    this.drawLinks(frame);
    this.drawAgents(agents, frame);
    const followed = agents.find(({ name }) => name === run.minds[actor].name) ?? agents[0];
    const centre = this.placeAt(followed?.place ?? valueAt(this.view.focus, frame), frame);
    this.look(zoomed ? centre ?? { x: extent[0], y: extent[1] } : null);
    this.node.classList.toggle("zoomed", zoomed);
    this.node.classList.toggle("current", this.actor === actor);
  }

  drawLinks(frame) {
    const links = valueAt(this.view.links, frame) ?? [];
    const key = (from, to, text) => JSON.stringify([from, to, text]);
    const all = new Set(links.map(({ from, to, text }) => key(from, to, text)));
    this.links.replaceChildren();
    for (const link of links) {
      const [one, other] = [this.placeAt(link.from, frame), this.placeAt(link.to, frame)];
      const isMutual = all.has(key(link.to, link.from, link.text));
      if (one && other && !(isMutual && link.to < link.from)) this.links.append(line(one, other, link, isMutual));
    }
  }

  drawAgents(agents, frame) {
    for (const node of this.pawns.values()) node.style.display = "none";
    agents.forEach(({ name, place, facing }, at) => {
      // One who is believed to be in two places is drawn in both.
      const key = `${name} ${agents.slice(0, at).filter((other) => other.name === name).length}`;
      if (!this.pawns.has(key)) {
        const label = isTeam ? [shape("text", { x: 17, y: 90 }, name.slice(0, 1).toUpperCase())] : [];
        const made = shape("g", { class: "pawn" }, shape("use", {}), ...label);
        if (isLarge) made.append(shape("circle", { class: "halo", cx: 50, cy: 50, r: 95 }));
        this.pawns.set(key, painted(made, run.minds.findIndex((mind) => mind.name === name)));
        this.floor.append(made);
      }
      // Those who share a place stand a little apart.
      const mates = agents.filter((other) => other.place === place);
      const aside = 30 * (mates.findIndex((other) => other.name === name) - (mates.length - 1) / 2);
      const [node, where] = [this.pawns.get(key), this.placeAt(place, frame)];
      const [x, y] = middleOf(where);
      const [rise, scale] = isNamed(where) ? [10 * SHRINK, 0.8 * SHRINK] : [0, SHRINK];
      node.style.display = "";
      node.style.transform = `translate(${x + aside / Math.max(1, mates.length - 1)}px, ${y - rise}px) scale(${scale}) translate(-50px, -50px)`;
      node.firstChild.setAttribute("href", facing ? "#facing" : "#pawn");
      node.firstChild.setAttribute("transform", `rotate(${TURNS[facing] ?? 0} 50 50)`);
    });
  }

  // Frames the places round a centre, or with null the whole scene.
  look(centre) {
    const [width, height] = extent.slice(2).map((most) => Math.max(1, centre ? Math.min(most, ZOOMED_TILES) : most));
    const start = (at, size, first, most) => Math.max(first, Math.min(at - (size >> 1), first + most - size));
    const left = centre ? start(centre.x, width, extent[0], extent[2]) : extent[0];
    const top = centre ? start(centre.y, height, extent[1], extent[3]) : extent[1];
    const box = [left, top, width, height].map((tiles) => tiles * TILE).join(" ");
    if (box === this.floor.getAttribute("viewBox")) return;
    this.floor.setAttribute("viewBox", box);
    this.floor.setAttribute("width", width * TILE);
    this.floor.setAttribute("height", height * TILE);
    this.floor.setAttribute("overflow", centre ? "hidden" : "visible");

    const longest = Math.max(width, height);
    const font = 9 + 2.4 * longest;
    const margin = font * 1.6;
    const above = margin * (this.caption ? 2.5 : 1);
    const after = grid[2] ? 0 : margin;
    this.svg.setAttribute("viewBox", `${-margin} ${-above} ${width * TILE + margin + after} ${height * TILE + above + after}`);
    this.axes.setAttribute("font-size", font);
    this.axes.replaceChildren(shape("text", { class: "caption", x: (width * TILE) / 2, y: -1.7 * margin }, this.caption));
    for (let at = 0; at < longest; at += Math.ceil(longest / 17)) {
      const along = (at + 0.5) * TILE;
      if (at < width && left + at < grid[0] + grid[2] && grid[2]) this.axes.append(shape("text", { x: along, y: -margin / 2 }, left + at));
      if (at < height && top + at < grid[1] + grid[3] && grid[2]) this.axes.append(shape("text", { x: -margin / 2, y: along }, top + at));
    }
  }
}

const meanings = new Map(views.flatMap((view) => everyValue(view.key).flat()).map((mark) => [mark.name, mark]));

function legend() {
  const entry = (drawn, words) => element("li", "", shape("svg", { viewBox: "12 12 76 76" }, drawn), words);
  const hasAgents = views.some((view) => everyValue(view.agents).some((agents) => agents.length));
  const marks = [...meanings.values()].map((mark) => entry(figure(mark), mark.name));
  return [...(hasAgents ? [entry(shape("use", { href: "#pawn" }), "agent")] : []), ...marks];
}
