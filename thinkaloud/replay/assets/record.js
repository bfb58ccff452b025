// A recorded run, and what can be looked up in it.

const data = JSON.parse(byId("data").textContent);

// A history is a list of [frame, value], in order. Gives how many of its entries have come by a
// frame.
function countBy(history, frame) {
  let [low, high] = [0, history.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (history[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

const entryAt = (history, frame) => history[countBy(history, frame) - 1];
const valueAt = (history, frame) => entryAt(history, frame)?.[1] ?? null;
const everyValue = (history) => history.map(([, value]) => value).filter(Boolean);
const isNamed = (place) => place.title !== undefined;
const titleOf = (place) => place.title ?? `(${place.x}, ${place.y})`;

function file(map, key, value) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(value);
}

// The box round some places, as [left, top, width, height].
function boxRound(places) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 1 } of places) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + 1)];
  }
  return places.length ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}

class Run {
  constructor(recorded) {
    Object.assign(this, recorded, {
      icons: new Map(recorded.icons),
      sources: new Map(recorded.sources),
    });
    this.isTeam = this.minds.length > 1;
    this.last = this.frames.length - 1;
    this.views = [this.real, ...this.minds.map((mind) => mind.view)];
    this.views.forEach((view) => (view.places = new Map(view.places)));
    this.everyPlace = this.views.flatMap((view) => [...view.places.values()].flatMap(everyValue));
    this.places = new Map(this.everyPlace.map((place) => [place.name, place]));
    this.onGrid = new Map(
      [...this.places.values()]
        .filter((place) => !isNamed(place))
        .map((place) => [titleOf(place), place.name]),
    );
    // Every board has the same extent throughout, so that nothing jumps as the map grows.
    this.extent = boxRound(this.everyPlace);
    this.grid = boxRound(this.everyPlace.filter((place) => !isNamed(place)));
    this.hasScene = this.places.size > 0 || this.views.some((view) => view.notes.length);
    this.hasTruth = this.real.places.size > 0 || this.real.notes.length > 0;
    this.keepsNoMap = this.minds.every(({ view }) => !view.places.size && !view.notes.length);
    this.hasLinks = this.views.some((view) => everyValue(view.links).some((links) => links.length));
    this.meanings = new Map(
      this.views.flatMap((view) => everyValue(view.key).flat()).map((mark) => [mark.name, mark]),
    );
    const lastAims = new Map();
    for (const frame of this.frames) {
      frame.aims = frame.aims.map(
        (aim, at) => aim ?? lastAims.get(frame.actor)?.[at] ?? { kind: "choice", text: "" },
      );
      lastAims.set(frame.actor, frame.aims);
    }
  }

  frameOf(step) {
    return clamp(step - this.frames[0].step, 0, this.last);
  }

  stepOf(frame) {
    return this.frames[frame].step;
  }

  placeAt(view, name, frame) {
    return valueAt(view.places.get(name) ?? [], frame);
  }

  nameOf(actor) {
    return this.isTeam && actor >= 0
      ? [painted(element("b", "who", `${this.minds[actor].name}: `), actor)]
      : [];
  }

  // The places that are among the terms of some formulas, or that a sentence names by their
  // numbers.
  placesIn(formulas, sentence = "") {
    const found = (sentence.match(/\(-?\d+, -?\d+\)/g) ?? []).map((title) =>
      this.onGrid.get(title),
    );
    for (const formula of formulas) {
      const opened = [];
      for (const { 0: token, index } of formula.matchAll(
        /"(?:[^"\\]|\\.)*"\(?|[^\s"(),{}[\]~]+\(?|[()]/g,
      )) {
        if (token.endsWith("(")) opened.push(index);
        else found.push(token === ")" ? formula.slice(opened.pop(), index + 1) : token);
      }
    }
    return [...new Set(found)].filter((name) => this.places.has(name));
  }

  // The numbered lines of the file that "name:line" cites, and that line. Null if it was not
  // recorded.
  source(citation) {
    const [, name, line] = /^(.*):(\d+)$/.exec(citation) ?? [];
    const pieces = this.sources.get(name);
    const numbered = ([first, text]) =>
      text
        .replace(/\n$/, "")
        .split("\n")
        .map((each, at) => [first + at, each]);
    return pieces ? { lines: () => pieces.flatMap(numbered), line: Number(line) } : null;
  }
}
