// Colours, as the 32-bit pixels of an ImageData, and the scales that choose them.

// Pixels are signed, as JavaScript engines would keep larger numbers as floats.
const pixel = hex => 0xff000000 | (hex & 0xff) << 16 | hex & 0xff00 | hex >> 16;
export const css = colour => `rgb(${colour & 255} ${colour >> 8 & 255} ${colour >> 16 & 255})`;

function ramp(...stops) {
  return Int32Array.from({length: 256}, (_, i) => {
    const at = i / 255 * (stops.length - 1), from = Math.min(Math.floor(at), stops.length - 2);
    const mix = shift => Math.round((stops[from] >> shift & 255) * (from + 1 - at) + (stops[from + 1] >> shift & 255) * (at - from)) << shift;
    return pixel(mix(16) | mix(8) | mix(0));
  });
}

// The ground is dark and green, and entities are bright and seldom green, so each shows against the other.
export const groundRamp = ramp(0x17212a, 0x1b3535, 0x244c3d, 0x356745);
export const entityRamp = ramp(0x4f8dff, 0xa783ff, 0xf577b8, 0xffa368, 0xfff29a);
export const densityRamp = ramp(0x10151c, 0x1d3350, 0x265a80, 0x2f849e, 0x46aab0);
export const undefinedColour = pixel(0x8791a0);
export const rockColour = pixel(0x69625c);

const categories = [
  0xffe3a3, 0xff6f61, 0x6fbcff, 0xc99bff, 0x8ee6b8, 0xffa94d, 0xff9ed2, 0xf4f6f8, 0xc9dd5a, 0x4fd8de, 0xc49a76, 0x8f9bff,
].map(pixel);
export const category = i => categories[i % categories.length];

/** Mixes an id into 32 bits that look random. */
export function hash(id) {
  let h = Math.imul(id ^ 0x9e3779b9, 0x85ebca6b);
  h = Math.imul(h ^ h >>> 15, 0xc2b2ae35);
  return (h ^ h >>> 16) >>> 0;
}

const wheel = ramp(0xff6f61, 0xffb84d, 0xf2f27a, 0x8ee68e, 0x4fd8de, 0x5f9bff, 0xb388ff, 0xff8ad8, 0xf4f6f8);
export const lineageColour = family => Number.isNaN(family) ? undefinedColour : wheel[hash(family) & 255];

/** Widens a range to round numbers, about a tenth of it apart. */
export function rounded(low, high) {
  if (!(low <= high)) return [0, 1];
  if (low === high) return low === 0 ? [0, 1] : [Math.min(0, 2 * low), Math.max(0, 2 * low)];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5)), step = unit * [1, 2, 5, 10].find(k => k * unit * 10 >= high - low);
  return [Math.floor(low / step + 1e-6) * step, Math.ceil(high / step - 1e-6) * step];
}

/** A range of values that follows them from frame to frame, but not so closely that it flickers. */
export class Scale {
  constructor(colours) {
    this.colours = colours;
    this.reset();
  }

  reset() {
    Object.assign(this, {low: 0, high: 1, settled: false});
  }

  /** Covers all but the outer hundredths, which would otherwise leave the rest one colour. */
  follow(values) {
    const stride = values.length > 4000 ? Math.floor(values.length / 2000) | 1 : 1, picked = [];
    for (let i = 0; i < values.length; i += stride) if (Number.isFinite(values[i])) picked.push(values[i]);
    if (!picked.length) return;
    const sorted = Float32Array.from(picked).sort();
    let skip = Math.floor(sorted.length / 100);
    if (sorted[skip] === sorted.at(-1 - skip)) skip = 0;
    const [low, high] = rounded(sorted[skip], sorted.at(-1 - skip));
    if (!this.settled || high - low < (this.high - this.low) / 2) Object.assign(this, {low, high, settled: true});
    this.low = Math.min(this.low, low);
    this.high = Math.max(this.high, high);
  }

  colour(value) {
    if (Number.isNaN(value)) return undefinedColour;
    const place = (value - this.low) / (this.high - this.low) * 255;
    return this.colours[place <= 0 ? 0 : place >= 255 ? 255 : place | 0];
  }
}

export const entityScale = new Scale(entityRamp), groundScale = new Scale(groundRamp);
