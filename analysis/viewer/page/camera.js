// Which part of the world the map shows. Its pixels are the canvas's own, and y runs down.
import {emit, state} from './state.js';

export const camera = {
  width: 1, height: 1,  // of the map
  scale: 1,             // pixels to a cell
  left: 0, top: 0,      // where the world's corner is
  zoom: 1,              // 1 when the whole world just fits

  fit() {
    const {width, height} = state.setup, margin = 32 * devicePixelRatio;
    this.zoom = 1;
    this.scale = Math.max(1e-6, Math.min((this.width - margin) / width, (this.height - margin) / height));
    this.left = (this.width - width * this.scale) / 2;
    this.top = (this.height - height * this.scale) / 2;
    emit('look');
  },

  /** Moves the world, but never wholly out of sight. */
  pan(dx, dy) {
    const within = (at, span, room) => Math.max(room / 10 - span * this.scale, Math.min(room * 0.9, at));
    this.left = within(this.left + dx, state.setup.width, this.width);
    this.top = within(this.top + dy, state.setup.height, this.height);
    emit('look');
  },

  zoomAt(x, y, factor) {
    factor = Math.max(0.5 / this.zoom, Math.min(factor, Math.max(this.width / 3 / this.scale, 8 / this.zoom)));
    this.zoom *= factor;
    this.scale *= factor;
    this.pan((x - this.left) * (1 - factor), (y - this.top) * (1 - factor));
  },

  toWorld(x, y) {
    return [(x - this.left) / this.scale, (y - this.top) / this.scale];
  },
};
