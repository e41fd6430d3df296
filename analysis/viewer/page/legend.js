// Choosing what the map's colours mean, and saying so.
import {css, entityScale, groundScale, lineageColour, undefinedColour} from './colour.js';
import {typeStyle} from './crowd.js';
import {$, brief, el, number} from './dom.js';
import {sprite, stamp} from './sprite.js';
import {emit, on, state} from './state.js';

const formula = '?';  // the choice that reveals a box to type in
const scales = {colour: entityScale, ground: groundScale};

function group(label, choices) {
  return choices.length > 0 && el('optgroup', {label}, choices.map(([text, value]) => new Option(text, value)));
}

/** Refills a menu, keeping the choice that was made if it is still there. */
function offer(menu, usual, ...options) {
  const chosen = menu.options.length ? menu.value : usual;
  menu.replaceChildren(...options.filter(Boolean));
  menu.value = chosen;
  if (menu.selectedIndex < 0) menu.value = usual;
}

function readChoices() {
  const view = {layer: Number($('layer').value)};
  for (const [name, scale] of Object.entries(scales)) {
    const typed = $(`${name}-formula`);
    typed.hidden = $(name).value !== formula;
    view[name] = typed.hidden ? $(name).value : typed.value.trim();
    if (view[name] !== state.view[name]) scale.reset();
  }
  state.view = view;
  emit('view');
}

function fillMenus() {
  const {traits, fields, influences, ground, layers, sectors, concrete} = state.setup;
  const plain = names => names.map(name => [name, name]), genetic = traits.map(trait => trait.Name).filter(name => fields.includes(name));
  offer($('colour'), concrete.length === 1 && genetic.length ? genetic[0] : '',
    new Option('Type', ''), new Option('Lineage', 'family'), new Option('Generation', 'generation'),
    group('Traits', plain(genetic)), group('Attributes', plain(fields.filter(name => !genetic.includes(name)))),
    group('Influences', influences.map(name => [name, `self in ${name}`])), new Option('An expression…', formula));
  offer($('ground'), 'mana', ...ground.map(name => new Option(name)), new Option('Plain', ''), new Option('An expression…', formula));
  offer($('layer'), '0', ...Array.from({length: layers}, (_, z) => new Option(z || '0 (top)', z)));
  $('layer-row').hidden = layers === 1;
  $('sectors-row').hidden = !sectors.length;
  $('rock-key').hidden = !ground.includes('blocked');
  Object.values(scales).forEach(scale => scale.reset());
  readChoices();
}

function swatch(shape, colour) {
  const size = 32, canvas = el('canvas', {width: size, height: size}), image = new ImageData(size, size);
  stamp(new Int32Array(image.data.buffer).fill(0xff231b15), size * (size + 1) / 2, sprite(shape, 10, size), colour);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function typeKey(name) {
  const {shape, colour} = typeStyle(name);
  const key = el('button', {className: 'key', title: 'Show or hide', ariaPressed: !state.hiddenTypes.has(name)},
    swatch(shape, state.frame.colour ? undefinedColour : colour), el('span', {}, name), el('b'));
  key.onclick = () => {
    if (!state.hiddenTypes.delete(name)) state.hiddenTypes.add(name);
    key.ariaPressed = !state.hiddenTypes.has(name);
    emit('look');
  };
  return key;
}

function colourBar({colours, low, high}) {
  const bar = el('div', {className: 'ramp'});
  bar.style.background = `linear-gradient(90deg, ${[0, 64, 128, 192, 255].map(i => css(colours[i]))})`;
  return [bar, el('div', {className: 'ends'}, el('span', {}, brief(low)), el('span', {}, brief(high)))];
}

function lineageKeys(families) {
  const sizes = new Map();
  for (const family of families) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  sizes.delete(NaN);
  const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, 5);
  return [
    el('p', {className: 'hint'}, `Founders with living descendants: ${number(sizes.size)}`),
    ...largest.map(([id, size]) => el('div', {className: 'key'}, swatch(0, lineageColour(id)), el('span', {}, `#${id}`), el('b', {}, number(size)))),
  ];
}

/** Rebuilds an element only when what it stands for has changed. */
function keep(element, signature, build) {
  if (element.dataset.shows === signature) return;
  element.dataset.shows = signature;
  element.replaceChildren(...build());
}

function update() {
  const {frame, setup, view} = state;
  for (const [name, scale] of Object.entries(scales)) {
    const values = frame[name], error = frame[`${name}Error`], box = $(`${name}-scale`);
    if (!values) {
      keep(box, error, () => error ? [el('p', {className: 'hint bad'}, error)] : []);
    } else if (name === 'colour' && view.colour === 'family') {
      keep(box, frame.playing ? `at ${Math.floor(performance.now() / 500)}` : `version ${frame.version} ${view.layer}`, () => lineageKeys(values));
    } else {
      scale.follow(values);
      keep(box, `${scale.low} ${scale.high}`, () => colourBar(scale));
    }
  }
  keep($('types'), `${setup.edition} ${Boolean(frame.colour)}`, () => setup.concrete.map(typeKey));
  setup.concrete.forEach((name, i) => $('types').children[i].lastChild.textContent = number(frame.counts[setup.types.indexOf(name)]));
}

on('setup', fillMenus);
on('frame', update);
for (const id of ['colour', 'colour-formula', 'ground', 'ground-formula', 'layer']) $(id).onchange = readChoices;
