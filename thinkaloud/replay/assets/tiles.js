// How the parts of a scene look, each in a square of 100.

const TILE = 100;
const paint = (colour) => (!colour ? "none" : colour.startsWith("#") ? colour : `var(--${colour})`);
const middleOf = ({ x, y, width = 1 }) => [(x + width / 2) * TILE, (y + 0.5) * TILE];
const wordsFor = ({ kind, name, sign, chance }) =>
  kind === "chance" ? `${percent(chance ?? 0)} chance of ${name}` : (name ?? sign);
const wordsOf = (place) => (place.marks ?? []).map(wordsFor).join(", ");

// How much of a chance a place of so many pixels has room for, in type of 10 pixels or more: a tint
// alone, a number (at two sizes), a percentage, or each percentage beside what it is the chance of.
const detailFor = (pixels) => [15, 20, 31, 48].filter((least) => pixels >= least).length;

// Text at the largest size, up to `size`, that fits in a width.
function fitted(text, x, y, size, width, attributes = {}) {
  const fontSize = Math.min(size, (1.55 * width) / Math.max(1, text.length));
  return shape("text", { x, y, "font-size": fontSize, ...attributes }, text);
}

// A mark's icon, or else its sign, in a box of 100 that is moved and scaled.
function figure(run, { name, sign = "", colour = "plain" }, x = 0, y = 0, scale = 1) {
  const parts = run.icons
    .get(name)
    ?.map(({ d, fill, stroke, width = 1 }) =>
      shape("path", { d, fill: paint(fill), stroke: paint(stroke), "stroke-width": width }),
    );
  const drawn = parts ?? [
    fitted(sign === "." ? "\u00b7" : sign, 50, 50, 70, 88, { fill: paint(colour) }),
  ];
  return shape(
    "g",
    scale === 1 ? {} : { transform: `translate(${x} ${y}) scale(${scale})` },
    ...drawn,
  );
}

function chanceFigures(run, chances, detail, isShared) {
  const number = (text, x, y, size) =>
    shape("text", { class: "chance", x, y, "font-size": size }, text);
  const greatest = percent(chances[0].chance ?? 0);
  const brief = greatest.length > 2 || detail < 2 ? greatest.slice(0, -1) : greatest;
  if (detail < 4)
    return detail ? [number(detail < 3 ? brief : greatest, 50, 52, [68, 51, 35][detail - 1])] : [];
  return chances.slice(0, 2).flatMap(({ name, chance }, row) => {
    const y = chances.length > 1 || isShared ? 36 + 30 * row : 50;
    const known = run.meanings.get(name);
    const text = number(percent(chance ?? 0), known ? 65 : 50, y, known ? 23 : 32);
    return known ? [figure(run, known, 7, y - 15, 0.3), text] : [text];
  });
}

// The contents of a place's element, with its corner at [x, y]. With no `place`, she has not mapped
// it. The time to paint a map goes by its transforms, so a small place with only a ground has none.
function depict(run, where, place, isOccupied, detail, [x, y]) {
  const of = (...kinds) => (place?.marks ?? []).filter(({ kind }) => kinds.includes(kind));
  const [things, [ground]] = [of("mark", "label"), of("ground")];
  const chances = of("chance").sort((one, other) => other.chance - one.chance);
  const parts = [];
  const isCrowded = isOccupied || chances.length > 0;
  things.forEach((thing, at) => {
    if (isCrowded) parts.push(figure(run, thing, 57 - 56 * (at % 2), 56, 0.42));
    else if (things.length === 1) parts.push(figure(run, thing, 5, 5, 0.9));
    else
      parts.push(figure(run, thing, 2 + (42 * at) / (things.length - 1), 36 - 10 * (at % 2), 0.56));
  });
  if (
    ground &&
    !things.length &&
    !isCrowded &&
    (detail > 1 || ground.colour === "grey") &&
    (ground.sign?.trim() || run.icons.has(ground.name))
  )
    parts.push(figure(run, ground));
  if (detail)
    of("badge")
      .slice(0, 2)
      .forEach((badge, at) => parts.push(figure(run, badge, 5 + 60 * at, 5, 0.3)));
  if (chances.length) parts.push(...chanceFigures(run, chances, detail, things.length > 0));
  const width = (where.width ?? 1) * TILE;
  const hasCaption = isNamed(where) && (parts.length > 0 || isOccupied);
  const transform = `translate(${x + width / 2 - 50} ${y})${hasCaption ? " translate(10 0) scale(.8)" : ""}`;
  const inside = parts.length ? [shape("g", { transform }, ...parts)] : [];
  const title = !isNamed(where)
    ? []
    : [fitted(where.title, width / 2, hasCaption ? 83 : 50, hasCaption ? 16 : 30, width - 20)];
  const tint = !place
    ? "absent"
    : ((of("mark").find(({ colour }) => colour !== "grey") ?? ground)?.colour ??
      (things.length || isNamed(where) ? "plain" : "grey"));
  const words = place ? wordsOf(place) : "not yet mapped";
  const odds =
    chances.length && tint === "grey"
      ? [run.meanings.get(chances[0].name)?.colour ?? "blue", chances[0].chance ?? 0]
      : [tint, undefined];
  return [
    shape("title", {}, titleOf(where) + (words && `: ${words}`)),
    floor(tint, ...odds, [x, y, width]),
    ...inside,
    ...title,
  ];
}

// An undecided place is the darker the likelier its chance.
function floor(tint, colour = tint, chance = undefined, [x, y, width] = [0, 0, TILE]) {
  const made = shape("rect", {
    class: `floor ${chance === undefined ? tint : "odds"}`,
    x: x + 4,
    y: y + 4,
    width: width - 8,
    height: 92,
    rx: 10,
  });
  if (tint !== "absent") made.style.setProperty("--tint", paint(colour));
  if (chance !== undefined) made.style.setProperty("--share", `${Math.round(3 + 37 * chance)}%`);
  return made;
}

// A line between two places, which bows if they are not side by side. Only a one-way link has a
// head.
function link(one, other, { text }, isMutual) {
  const [[x1, y1], [x2, y2]] = [middleOf(one), middleOf(other)];
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const bow = length > 1.5 * TILE ? 85 : 0;
  const [cx, cy] = [
    (x1 + x2) / 2 + (bow * (y2 - y1)) / length,
    (y1 + y2) / 2 - (bow * (x2 - x1)) / length,
  ];
  const [mx, my] = [(x1 + x2) / 4 + cx / 2, (y1 + y2) / 4 + cy / 2];
  const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const head = shape("path", {
    class: "head",
    d: "M-7-8L8 0-7 8z",
    transform: `translate(${mx} ${my}) rotate(${turn})`,
  });
  const words = text === undefined ? [] : [fitted(text, mx, my - (isMutual ? 0 : 16), 14, 60)];
  return shape(
    "g",
    { class: "link" },
    shape("path", { d: `M${x1} ${y1}Q${cx} ${cy} ${x2} ${y2}` }),
    ...(isMutual ? [] : [head]),
    ...words,
  );
}

// An entry for everything that is drawn at some step, on the map or on the timeline.
function legend(run) {
  const entry = (words, ...drawn) =>
    element("li", "", shape("svg", { viewBox: "0 0 100 100" }, ...drawn), words);
  const pawn = (href) => shape("use", { href, transform: "translate(-35 -35) scale(1.7)" });
  const marks = run.everyPlace.flatMap((place) => place.marks ?? []);
  const kinds = new Map(
    marks.filter(({ kind }) => kind !== "chance").map(({ name, kind }) => [name, kind]),
  );
  const names = new Set(
    run.views.flatMap((view) => everyValue(view.agents).flat()).map(({ name }) => name),
  );
  const [chance, label] = ["chance", "label"].map((wanted) =>
    marks.find(({ kind }) => kind === wanted),
  );
  const isUnmapped = (name) => run.minds.some(({ view }) => !run.placeAt(view, name, 0));
  const sign = (mark) => [
    ...(kinds.get(mark.name) === "ground" || !mark.sign.trim() ? [floor(mark.colour)] : []),
    figure(run, mark),
  ];
  const flag = (kind) => element("li", "", element("i", `flag ${kind}`), FLAGS[kind]);
  return [
    ...[...names].map((name) =>
      painted(
        entry(name, pawn("#pawn")),
        run.minds.findIndex((mind) => mind.name === name),
      ),
    ),
    run.deaths.length && entry("died here", pawn("#dead")),
    ...[...run.meanings.values()].map((mark) => entry(mark.name, ...sign(mark))),
    label && entry("what it shows", floor("plain"), figure(run, label)),
    chance &&
      entry(
        "chance, in %",
        floor("grey", run.meanings.get(chance.name)?.colour ?? "blue", 0.2),
        fitted("20", 50, 52, 56, 90, { class: "chance" }),
      ),
    run.hasLinks && entry("link", link({ x: -0.4, y: 0 }, { x: 0.4, y: 0 }, {}, true)),
    run.everyPlace.some((place) => !isNamed(place) && !place.marks) &&
      entry("nothing known", floor("grey")),
    [...run.onGrid.values()].some((name) => run.real.places.has(name) && isUnmapped(name)) &&
      entry("not yet mapped", floor("absent")),
    run.revisions.length && flag("revised"),
    run.minds.some(({ plans }) => plans.some(({ history }) => history.at(-1)[1].dropped)) &&
      flag("replanned"),
  ].filter(Boolean);
}
