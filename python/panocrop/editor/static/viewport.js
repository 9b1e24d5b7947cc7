// Which part of a space is on the screen. Screen lengths are in the device's own pixels, so that a
// zoom of 1 gives each pixel of the picture exactly one of them.

const MOST_ZOOM = 16;
const MARGINS = [24, 56]; // In CSS pixels, around a picture that fits: clear of the floating bars.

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
    return Math.min(room[0] / this.space.width, room[1] / this.space.height, MOST_ZOOM);
  }

  // The origin is rounded, since pixels that straddle the screen's would be blurred.
  toScreen = (point) => point.map((at, axis) => at * this.zoom + Math.round(this.origin[axis]));
  fromScreen = (point) => point.map((at, axis) => (at - Math.round(this.origin[axis])) / this.zoom);

  /** Puts `point` of the space at the screen's `place`. Some of the picture always stays in sight. */
  look(point, zoom, place = this.middle) {
    this.zoom = clamp(zoom, Math.min(this.fittingZoom, 1), MOST_ZOOM);
    this.fitted = false;
    this.origin = [this.space.width, this.space.height].map((length, axis) =>
      clamp(place[axis] - point[axis] * this.zoom, this.middle[axis] - length * this.zoom, this.middle[axis]));
  }

  fit() {
    this.look([this.space.width / 2, this.space.height / 2], this.fittingZoom);
    this.fitted = true;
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
