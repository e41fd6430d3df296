// The shapes of entities, as masks that are quick to stamp into pixels.

// Each gives how far a point is outside the shape of radius r.
const shapes = [
  (x, y, r) => Math.hypot(x, y) - r,
  (x, y, r) => (Math.abs(x) + Math.abs(y) - 1.3 * r) / Math.SQRT2,
  (x, y, r) => Math.max(Math.abs(x), Math.abs(y)) - 0.87 * r,
  (x, y, r) => Math.max(0.866 * Math.abs(x) - 0.5 * (y - 0.2 * r), y - 0.2 * r) - 0.66 * r,
  (x, y, r) => Math.abs(Math.hypot(x, y) - 0.75 * r) - 0.3 * r,
];

/**
 * Returns a shape's pixels in an image of the given width: each one's offset
 * from the centre, its opacity out of 256, and how much of that is colour and
 * not the dark rim that sets it off from its neighbours.
 */
export function sprite(shape, radius, width) {
  if (radius < 0.9) return {reach: 0, offsets: [0], opacity: [256], tint: [256]};
  const outside = shapes[radius < 2 ? 0 : shape % shapes.length], rim = radius < 2.5 ? 0 : Math.min(1.5, radius / 4);
  const reach = Math.ceil(1.35 * radius + rim), cover = distance => Math.max(0, Math.min(1, 0.5 - distance));
  const mask = {reach, offsets: [], opacity: [], tint: []};
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const distance = outside(x, y, radius), tint = cover(distance), opacity = Math.max(tint, 0.7 * cover(distance - rim));
      if (opacity < 0.1) continue;
      mask.offsets.push(y * width + x);
      mask.opacity.push(Math.round(256 * opacity));
      mask.tint.push(Math.round(256 * tint));
    }
  }
  return mask;
}

/** Blends a mask into opaque pixels. All of it must lie within them. */
export function stamp(pixels, centre, {offsets, opacity, tint}, colour) {
  const redBlue = colour & 0xff00ff, green = colour & 0xff00;
  for (let k = 0; k < offsets.length; k++) {
    const at = centre + offsets[k], under = pixels[at], rest = 256 - opacity[k];
    pixels[at] = 0xff000000
      | (Math.imul(redBlue, tint[k]) + Math.imul(under & 0xff00ff, rest)) >>> 8 & 0xff00ff
      | (green * tint[k] + (under & 0xff00) * rest) >>> 8 & 0xff00;
  }
}
