// Drawing one chart against ticks.
import {densityRamp, rounded} from './colour.js';
import {brief, fitCanvas} from './dom.js';

const gutter = 40, foot = 16, head = 6;

export class Plot {
  /** Clears the canvas. Samples are at ticks, and the axis runs from first to last. */
  constructor(canvas, ticks, first, last) {
    Object.assign(this, {ticks, first, last, context: fitCanvas(canvas), right: canvas.clientWidth - 1, bottom: canvas.clientHeight - foot});
    this.context.reset();
    this.context.scale(devicePixelRatio, devicePixelRatio);
  }

  x(tick) { return gutter + (tick - this.first) / (this.last - this.first) * (this.right - gutter); }
  y(value) { return this.bottom - (value - this.low) / (this.high - this.low) * (this.bottom - head); }
  tickAt(x) { return Math.round(this.first + Math.max(0, (x - gutter) / (this.right - gutter)) * (this.last - this.first)); }

  axes(low, high) {
    const {context} = Object.assign(this, {low, high});
    context.fillStyle = '#10151c';
    context.fillRect(gutter, head, this.right - gutter, this.bottom - head);
    Object.assign(context, {font: '10px system-ui, "Liberation Sans", sans-serif', textAlign: 'right', textBaseline: 'middle'});
    for (const value of this.bottom > 70 ? [low, (low + high) / 2, high] : [low, high]) {
      context.fillStyle = '#232c38';
      context.fillRect(gutter, Math.round(this.y(value)), this.right - gutter, 1);
      context.fillStyle = '#97a3b3';
      context.fillText(brief(value), gutter - 6, this.y(value), gutter - 6);
    }
    context.fillText(`tick ${brief(this.last)}`, this.right, this.bottom + 10);
    context.textAlign = 'left';
    context.fillText(brief(this.first), gutter, this.bottom + 10);
  }

  /** Draws axes that suit some lines, from zero if that is near or asked for. */
  axesFor(lines, fromZero) {
    let low = fromZero ? 0 : Infinity, high = -Infinity;
    for (const value of lines.flat()) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
    this.axes(...rounded(low > 0 && low < high / 2 ? 0 : low, high));
  }

  line(values, colour, width = 1.6) {
    const {context} = this;
    context.beginPath();
    values.forEach((value, i) => {
      if (value === null) return;
      if ((values[i - 1] ?? null) === null) context.moveTo(this.x(this.ticks[i]) - 0.1, this.y(value));
      context.lineTo(this.x(this.ticks[i]), this.y(value));
    });
    Object.assign(context, {strokeStyle: colour, lineWidth: width, lineJoin: 'round', lineCap: 'round'}).stroke();
  }

  /** Shades each sample's histogram. Its bins span the axis. */
  density(histograms) {
    const bins = histograms[0].length, image = new ImageData(histograms.length, bins), pixels = new Uint32Array(image.data.buffer);
    histograms.forEach((histogram, i) => histogram.forEach((height, bin) => {
      pixels[(bins - 1 - bin) * image.width + i] = densityRamp[Math.round(255 * (height / 255) ** 0.7)];
    }));
    const sheet = new OffscreenCanvas(image.width, bins);
    sheet.getContext('2d').putImageData(image, 0, 0);
    this.context.drawImage(sheet, gutter, head, Math.max(4, this.x(this.ticks.at(-1)) - gutter), this.bottom - head);
  }

  cursor(tick) {
    this.context.fillStyle = '#ffffff70';
    this.context.fillRect(Math.round(this.x(tick)), head, 1, this.bottom - head);
  }
}
