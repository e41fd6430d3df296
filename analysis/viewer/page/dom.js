// Building the page. Text only ever enters it as text nodes.

export const $ = id => document.getElementById(id);

/** Makes an element. Children that are false or null are left out. */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(child => child !== false && child != null));
  return element;
}

/** Sets an element's text, and hides it if there is none. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const precise = new Intl.NumberFormat('en', {maximumSignificantDigits: 4});
const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 4});

export function number(value) {
  if (!Number.isFinite(value)) return '–';
  const size = Math.abs(value);
  if (size >= 1e15 || size > 0 && size < 1e-4) return value.toExponential(2);
  return (size >= 1000 ? whole : precise).format(value);
}

/** Spells a number briefly enough for an axis. */
export const brief = value => Math.abs(value) >= 1e4 && Math.abs(value) < 1e15 ? compact.format(value) : number(value);

/** Matches a canvas's pixels to its size on screen, which clears it if they differed. */
export function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(size => Math.max(1, Math.round(size * devicePixelRatio)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  return canvas.getContext('2d');
}
