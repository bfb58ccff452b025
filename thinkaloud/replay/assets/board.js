// One view of the scene. Only the places in sight are in the page, and each is drawn when it
// changes.

const TURNS = { east: 0, south: 90, west: 180, north: 270 };
const DIRECTIONS = new Map([
  ["ArrowRight", [1, 0]],
  ["ArrowLeft", [-1, 0]],
  ["ArrowDown", [0, 1]],
  ["ArrowUp", [0, -1]],
]);

class Board {
  // `actor` is whose view this is, or -1 for the world as it is. Boards that share a camera move
  // together.
  constructor(run, actor, camera, onMove) {
    Object.assign(this, { run, actor, camera, view: actor < 0 ? run.real : run.minds[actor].view });
    // Links need room between the places.
    this.shrink = run.hasLinks ? 0.72 : 1;
    this.gutter = run.grid[2] ? 20 : 0;
    this.tiles = [...run.places.values()].map((place) => ({
      name: place.name,
      history: this.view.places.get(place.name) ?? [],
      spot: isNamed(place) ? null : place,
      node: null,
      unmapped: actor >= 0 && !isNamed(place) && run.real.places.has(place.name) ? place : null,
    }));
    [this.links, this.floor, this.rings, this.pawns] = ["links", "tiles", "rings", "pawns"].map(
      (name) => shape("g", { class: name }),
    );
    this.world = shape("g", {}, this.links, this.floor, this.rings, this.pawns);
    this.window = shape("svg", { x: this.gutter, y: this.gutter }, this.world);
    this.axes = shape("g", { class: "axis", "aria-hidden": true });
    this.svg = shape(
      "svg",
      { tabindex: 0, role: "application", "aria-label": "The map. The arrow keys choose a place." },
      this.axes,
      this.window,
    );
    this.caption = element("figcaption", "caption", run.minds[actor]?.name ?? "");
    this.node = tagged(painted(element("figure", "", this.caption, this.svg), actor), { actor });
    // A click leaves the arrow keys to the timeline.
    this.svg.addEventListener("mousedown", (event) => [
      event.preventDefault(),
      document.activeElement?.blur(),
    ]);
    camera.listen(
      this.svg,
      (event) => {
        const { left, top } = this.svg.getBoundingClientRect();
        return [event.clientX - left - this.gutter, event.clientY - top - this.gutter];
      },
      onMove,
    );
  }

  measure() {
    const { width, height } = this.svg.getBoundingClientRect();
    [this.camera.width, this.camera.height] = [
      Math.max(1, width - this.gutter),
      Math.max(1, height - this.gutter),
    ];
  }

  placeAt(name, frame) {
    const place = this.run.places.get(name);
    return this.run.placeAt(this.view, name, frame) ?? (place && !isNamed(place) ? place : null);
  }

  // One who has died is drawn where that really happened, since she never came to know it.
  agentsAt(frame) {
    const { run } = this;
    const dead = run.deaths
      .filter((at) => at <= frame)
      .map((at) => run.minds[run.frames[at].actor].name);
    const bodies = (valueAt(run.real.agents, frame) ?? []).filter(({ name }) =>
      dead.includes(name),
    );
    const others = (valueAt(this.view.agents, frame) ?? []).filter(
      ({ name }) => !bodies.some((body) => body.name === name),
    );
    return [...others, ...bodies]
      .filter(({ place }) => this.placeAt(place, frame))
      .map((agent) => ({ ...agent, isDead: dead.includes(agent.name) }));
  }

  // Where this actor is, or anybody, or else the last change.
  centre(frame, actor) {
    const agents = this.agentsAt(frame);
    const followed = agents.find(({ name }) => name === this.run.minds[actor].name) ?? agents[0];
    return this.placeAt(followed?.place ?? valueAt(this.view.focus, frame), frame);
  }

  // The nearest place in a direction.
  beside(name, [right, down], frame) {
    const here = this.placeAt(name, frame);
    let [best, least] = [name, Infinity];
    for (const tile of here ? this.tiles : []) {
      const there = this.placeAt(tile.name, frame);
      const [x, y] = there ? [there.x - here.x, there.y - here.y] : [0, 0];
      const [along, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
      if (along > 0 && along + 3 * aside < least) [best, least] = [tile.name, along + 3 * aside];
    }
    return best;
  }

  draw(frame) {
    const { box, size } = this.camera;
    const [left, top, width, height] = box;
    const agents = this.agentsAt(frame);
    const occupied = new Set(agents.map(({ place }) => place));
    const detail = detailFor(size * this.shrink);
    const isOutside = ({ x, y, width: across = 1 }) =>
      x + across < left || x > left + width || y + 1 < top || y > top + height;
    for (const tile of this.tiles) {
      if (!tile.node && tile.spot && isOutside(tile.spot)) continue;
      const place = valueAt(tile.history, frame);
      const where = place ?? tile.unmapped;
      if (!where || isOutside(where)) {
        tile.node?.remove();
        tile.node = null;
        continue;
      }
      const mood = 2 * detail + occupied.has(tile.name);
      if (tile.node && place === tile.place && mood === tile.mood) continue;
      tile.node ??= this.floor.appendChild(
        shape("g", {
          class: isNamed(where) ? "tile named" : "tile",
          "data-place": tile.name,
          "data-do": "place",
          "data-what": tile.name,
        }),
      );
      Object.assign(tile, { place, mood });
      const isMoved = isNamed(where) || this.shrink < 1;
      if (isMoved) tile.node.style.transform = this.onto(where, "px");
      const corner = isMoved ? [0, 0] : [where.x * TILE, where.y * TILE];
      tile.node.replaceChildren(
        ...depict(this.run, where, place, occupied.has(tile.name), detail, corner),
      );
    }
    this.drawLinks(frame);
    this.drawAgents(agents, frame, size);
    this.look(box, size);
  }

  onto(place, unit = "") {
    const [x, y] = middleOf(place);
    return `translate(${x}${unit}, ${y}${unit}) scale(${this.shrink}) translate(${-50 * (place.width ?? 1)}${unit}, -50${unit})`;
  }

  ring(frame, chosen, lit) {
    const ring = (kind) => (name) => {
      const place = this.placeAt(name, frame);
      const box = { x: 4, y: 4, width: (place?.width ?? 1) * TILE - 8, height: 92, rx: 10 };
      return place
        ? shape("rect", { class: kind, "data-ring": name, transform: this.onto(place), ...box })
        : [];
    };
    morph(this.rings, [...lit.flatMap(ring("lit")), ...[chosen].flatMap(ring("chosen"))]);
  }

  drawLinks(frame) {
    const links = valueAt(this.view.links, frame) ?? [];
    const ends = links.flatMap(({ from, to }) =>
      [from, to].map((name) => this.run.placeAt(this.view, name, frame)),
    );
    const spots = ends.map((place) => place && middleOf(place)).join();
    if (links === this.drawnLinks && spots === this.drawnSpots) return;
    [this.drawnLinks, this.drawnSpots] = [links, spots];
    const key = (from, to, text) => JSON.stringify([from, to, text]);
    const all = new Set(links.map(({ from, to, text }) => key(from, to, text)));
    this.links.replaceChildren();
    links.forEach((each, at) => {
      const [one, other] = ends.slice(2 * at, 2 * at + 2);
      const isMutual = all.has(key(each.to, each.from, each.text));
      if (one && other && !(isMutual && each.to < each.from))
        this.links.append(link(one, other, each, isMutual));
    });
  }

  drawAgents(agents, frame, size) {
    const { run, shrink } = this;
    morph(
      this.pawns,
      agents.map(({ name, place, facing, isDead }) => {
        const look = isDead
          ? { href: "#dead" }
          : {
              href: facing ? "#facing" : "#pawn",
              transform: `rotate(${TURNS[facing] ?? 0} 50 50)`,
            };
        const node = shape(
          "g",
          { class: isDead ? "pawn dead" : "pawn", "data-key": name },
          shape("use", look),
        );
        if (run.isTeam)
          node.append(shape("text", { x: 17, y: 90 }, name.slice(0, 1).toUpperCase()));
        // Those who share a place stand a little apart, and on a small map each is drawn larger.
        const mates = agents.filter((other) => other.place === place);
        const aside =
          (30 * (mates.findIndex((other) => other.name === name) - (mates.length - 1) / 2)) /
          Math.max(1, mates.length - 1);
        const where = this.placeAt(place, frame);
        const [x, y] = middleOf(where);
        const [rise, scale] = isNamed(where)
          ? [10 * shrink, 0.8 * shrink]
          : [0, Math.max(shrink, 34 / size)];
        node.style.transform = `translate(${x + aside}px, ${y - rise}px) scale(${scale}) translate(-50px, -50px)`;
        return painted(
          node,
          run.minds.findIndex((mind) => mind.name === name),
        );
      }),
    );
  }

  // The numbers of the rows and columns keep to the edges of what is in view.
  look([left, top, width, height], size) {
    const transform = `scale(${size / TILE}) translate(${-left * TILE} ${-top * TILE})`;
    if (transform === this.world.getAttribute("transform")) return;
    this.world.setAttribute("transform", transform);
    this.svg.classList.toggle("movable", !this.camera.isWhole);
    this.caption.style.translate = `0 ${Math.max(0, (this.run.extent[1] - top) * size)}px`;
    const { gutter } = this;
    const [x, y, across, down] = this.run.grid;
    const every = Math.ceil(20 / size);
    const numbers = (start, span, first, count, spot) => {
      const from = Math.max(first, Math.ceil(start - 0.3));
      const length = Math.max(0, Math.min(first + count, Math.floor(start + span + 0.3)) - from);
      const shown = Array.from({ length }, (_, at) => from + at).filter((at) => at % every === 0);
      return shown.map((at) => shape("text", spot(gutter + (at + 0.5 - start) * size), at));
    };
    const edge = (first, start) => gutter / 2 + Math.max(0, (first - start) * size);
    this.axes.replaceChildren(
      ...numbers(left, width, x, across, (along) => ({ x: along, y: edge(y, top) })),
      ...numbers(top, height, y, down, (along) => ({ x: edge(x, left), y: along })),
    );
  }
}
