// Which part of a scene is in view, and the dragging, pinching and wheeling that change it.

// In pixels to a place.
const [SMALLEST, READABLE, CLOSE, LARGEST] = [4, 20, [32, 50], 170];
const MOST_IN_VIEW = 5000;

class Camera {
  // `extent` is the box round all the places. The view is `width` by `height` pixels.
  constructor(extent) {
    this.extent = extent;
    [this.width, this.height, this.x, this.y] = [0, 0, extent[0], extent[1]];
    // Until the reader chooses a size, it is the whole scene if that can be read.
    this.chosenSize = null;
    this.follows = true;
  }

  get fitting() {
    const [across, down] = this.extent.slice(2).map((span) => span || 1);
    const least =
      across * down > MOST_IN_VIEW ? Math.sqrt((this.width * this.height) / MOST_IN_VIEW) : 0;
    return clamp(
      Math.min(this.width / across, this.height / down),
      Math.max(SMALLEST, least),
      LARGEST,
    );
  }

  get close() {
    return clamp(Math.min(this.width, this.height) / 7, ...CLOSE);
  }

  get size() {
    return clamp(
      this.chosenSize ?? (this.fitting >= READABLE ? 0 : this.close),
      this.fitting,
      LARGEST,
    );
  }

  get isWhole() {
    return this.size <= this.fitting;
  }

  // The [left, top, width, height] in view, in places. The scene stays in the middle if it fits.
  get box() {
    const [left, top, across, down] = this.extent;
    const [width, height] = [this.width / this.size, this.height / this.size];
    const start = (at, span, first, most) =>
      span >= most ? first - (span - most) / 2 : clamp(at - span / 2, first, first + most - span);
    return [start(this.x, width, left, across), start(this.y, height, top, down), width, height];
  }

  // It moves only when the place nears an edge, which is calmer than keeping it in the middle.
  reveal({ x, y }, margin) {
    const [left, top, width, height] = this.box;
    const isInside = (at, start, span) =>
      Math.abs(at + 0.5 - start - span / 2) <= Math.max(0, span / 2 - margin);
    if (this.isWhole || !isInside(x, left, width)) this.x = x + 0.5;
    if (this.isWhole || !isInside(y, top, height)) this.y = y + 0.5;
  }

  toggle() {
    this.chosenSize = this.isWhole ? Math.max(this.close, this.fitting * 1.6) : 0;
    this.follows = true;
  }

  pan(right, down) {
    const [left, top, width, height] = this.box;
    [this.x, this.y] = [left + width / 2 - right / this.size, top + height / 2 - down / this.size];
    this.follows = this.isWhole;
  }

  // What is under the pixel `at`, if one is given, stays there.
  zoom(factor, at) {
    const [[left, top], before] = [this.box, this.size];
    this.chosenSize = clamp(before * factor, this.fitting, LARGEST);
    if (!at) return;
    this.x = left + at[0] / before + (this.width / 2 - at[0]) / this.size;
    this.y = top + at[1] / before + (this.height / 2 - at[1]) / this.size;
    this.follows = this.isWhole;
  }

  // `pixelOf` says where in the view an event is.
  listen(surface, pixelOf, onMove) {
    const fingers = new Map();
    let travelled = 0;
    const grip = () => {
      const [one, other = one] = fingers.values();
      return [
        (one[0] + other[0]) / 2,
        (one[1] + other[1]) / 2,
        Math.hypot(one[0] - other[0], one[1] - other[1]),
      ];
    };
    surface.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) [travelled] = [0, fingers.clear()];
      if (!event.button) fingers.set(event.pointerId, pixelOf(event));
    });
    surface.addEventListener("pointermove", (event) => {
      if (!fingers.has(event.pointerId) || !event.buttons) return;
      const before = grip();
      fingers.set(event.pointerId, pixelOf(event));
      const [x, y, spread] = grip();
      travelled += Math.hypot(x - before[0], y - before[1]) + Math.abs(spread - before[2]);
      if (travelled < 8) return;
      surface.setPointerCapture(event.pointerId);
      this.pan(x - before[0], y - before[1]);
      if (spread && before[2]) this.zoom(spread / before[2], [x, y]);
      onMove();
    });
    for (const ending of ["pointerup", "pointercancel"])
      surface.addEventListener(ending, (event) => fingers.delete(event.pointerId));
    surface.addEventListener("click", (event) => travelled >= 8 && event.stopPropagation(), true);
    surface.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(
          Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 10 : 2), -250, 250) / 1000),
          pixelOf(event),
        );
        onMove();
      },
      { passive: false },
    );
  }
}
