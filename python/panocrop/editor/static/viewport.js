// Which part of a space is on the screen. Screen lengths are in the device's own pixels, so that a
// zoom of 1 gives each pixel of the picture exactly one of them.

const MOST_ZOOM = 16;
const LEAST_ZOOM = 0.5; // As a share of the zoom that fits. It leaves room to drag an edge outwards.
const MARGINS = [32, 52]; // In CSS pixels, around a picture that fits: clear of the floating bars.

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Viewport {
  size = [1, 1];
  origin = [0, 0];
  zoom = 1;
  fitted = true;

  constructor(space) {
    this.space = space;
  }

  get middle() {
    return this.size.map((length) => length / 2);
  }

  get fittingZoom() {
    const room = this.size.map((length, axis) => Math.max(length - 2 * MARGINS[axis] * devicePixelRatio, 50));
    return Math.min(room[0] / this.space.home[2], room[1] / this.space.home[3], MOST_ZOOM);
  }

  // The origin is rounded, since pixels that straddle the screen's would be blurred.
  toScreen = (point) => point.map((at, axis) => at * this.zoom + Math.round(this.origin[axis]));
  fromScreen = (point) => point.map((at, axis) => (at - Math.round(this.origin[axis])) / this.zoom);

  /** Puts `point` of the space at the screen's `place`. Some of the picture always stays in sight. */
  look(point, zoom, place = this.middle) {
    this.zoom = clamp(zoom, Math.min(LEAST_ZOOM * this.fittingZoom, 1), MOST_ZOOM);
    this.fitted = false;
    const { box } = this.space;
    this.origin = this.middle.map((middle, axis) =>
      clamp(place[axis] - point[axis] * this.zoom, middle - (box[axis] + box[axis + 2]) * this.zoom, middle - box[axis] * this.zoom));
  }

  fit() {
    const [x, y, width, height] = this.space.home;
    this.look([x + width / 2, y + height / 2], this.fittingZoom);
    this.fitted = true;
  }

  /** Shows all of another space. */
  show(space) {
    this.space = space;
    this.fit();
  }

  zoomTo(zoom, place = this.middle) {
    this.look(this.fromScreen(place), zoom, place);
  }

  /** Keeps the same part of the scene in the middle, on a new screen or in a new space. */
  adapt(size, space) {
    const point = space.from(this.space, this.fromScreen(this.middle));
    Object.assign(this, { size, space });
    if (this.fitted) this.fit();
    else this.look(point, this.zoom);
  }
}
