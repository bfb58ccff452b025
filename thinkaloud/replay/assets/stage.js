// A pane's maps: which are shown, where their camera looks, and which places are lit.

class Stage {
  constructor(pane) {
    const { run, parts } = pane;
    Object.assign(this, { pane, run, parts, camera: new Camera(run.extent), shown: [], lit: [] });
    this.boards = [-1, ...run.minds.keys()].map(
      (actor) => new Board(run, actor, this.camera, () => this.paint()),
    );
    parts.boards.append(...this.boards.map((board) => board.node));
    parts.legend.append(...legend(run));
    parts.boards.addEventListener("keydown", (event) => this.walk(event));
    new ResizeObserver(() => this.fit()).observe(parts.boards);
  }

  // With the focus on a map, the arrow keys move from place to place.
  walk(event) {
    const { pane } = this;
    const direction = DIRECTIONS.get(event.key);
    if ((!direction && event.key !== "Enter") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const board = this.boards.find(({ node }) => node.contains(event.target));
    const from = [
      pane.chosen.place,
      board.centre(pane.frame, pane.actor)?.name,
      ...this.run.places.keys(),
    ].find((name) => board.placeAt(name, pane.frame));
    if (from === undefined) return;
    pane.obey("place", direction ? board.beside(from, direction, pane.frame) : from, event.target);
  }

  light(places) {
    const { pane } = this;
    this.lit = places;
    for (const board of this.shown)
      board.ring(
        pane.frame,
        board.actor < 0 || board.actor === pane.actor ? pane.chosen.place : undefined,
        places,
      );
  }

  // A team's maps stand side by side if each can still be read.
  fit() {
    if (!this.run.hasScene) return;
    const { pane } = this;
    const { boards } = this.parts;
    const { width, height } = boards.getBoundingClientRect();
    const [count, [, , across, down]] = [this.run.minds.length, this.run.extent];
    const sizeIn = (columns) =>
      Math.min((width / columns - 28) / across, (height / Math.ceil(count / columns) - 48) / down);
    const columns = this.run.minds
      .map((_, at) => at + 1)
      .reduce((best, each) => (sizeIn(each) > sizeIn(best) ? each : best));
    const isAbreast = !pane.real && sizeIn(columns) >= 40;
    this.shown = this.boards.filter(({ actor }) =>
      pane.real ? actor < 0 : actor === pane.actor || (isAbreast && actor >= 0),
    );
    for (const board of this.boards)
      [board.node.hidden, board.caption.hidden] = [
        !this.shown.includes(board),
        this.shown.length < 2,
      ];
    boards.style.gridTemplateColumns = `repeat(${isAbreast ? columns : 1}, minmax(0, 1fr))`;
    this.shown[0].measure();
    this.fitted = `${pane.real} ${pane.actor}`;
    this.isCramped ||= this.camera.fitting < 31;
    this.paint(true);
  }

  draw() {
    if (!this.run.hasScene) return;
    if (this.fitted === `${this.pane.real} ${this.pane.actor}`) this.paint(true);
    else this.fit();
  }

  // `hasMoved` is false when the reader has moved the camera, and nothing else has changed.
  paint(hasMoved = false) {
    const { run, parts, camera, pane } = this;
    const { frame } = pane;
    const board = this.shown.find(({ actor }) => actor === pane.actor) ?? this.shown[0];
    // A place that has just been chosen is brought into view, and stays there until the next step.
    if (pane.chosen !== this.revealed) this.sight = frame;
    const chosen = board.placeAt(pane.chosen.place, frame);
    const isLooking =
      chosen &&
      this.sight === frame &&
      ((hasMoved && camera.follows) || pane.chosen !== this.revealed);
    const target = isLooking
      ? chosen
      : hasMoved && camera.follows && board.centre(frame, pane.actor);
    if (target) camera.reveal(target, isLooking ? 0 : 1.5);
    this.revealed = pane.chosen;
    for (const each of this.shown) {
      each.draw(frame);
      each.node.classList.toggle("current", each.actor === pane.actor);
    }
    this.light(this.lit);
    const notes =
      run.keepsNoMap && !pane.real
        ? "This agent has no beliefs to map."
        : (valueAt(board.view.notes, frame) ?? []).join(" ");
    retext(parts.notes, notes);
    assign(parts.notes, "title", notes);
    parts.lens.toggleAttribute("hidden", camera.isWhole && !this.isCramped);
    retext(parts.zoom, camera.isWhole ? "Close up" : "Whole map");
    pressed(parts.believed, !pane.real);
    pressed(parts.real, pane.real);
  }
}
