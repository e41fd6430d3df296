// What the pointer does on the map: pan, zoom, point, select and aim.
import {camera} from './camera.js';
import {entityAt} from './crowd.js';
import {$, number, say} from './dom.js';
import {cellIndex} from './frame.js';
import {select, state} from './state.js';

const canvas = $('canvas');
let drag = null, aiming = null;

/** Hands the next click on the map to act, as what stands there. With no arguments, stops waiting for it. */
export function aim(prompt = '', act = null) {
  aiming = act;
  say($('prompt'), prompt && `${prompt} Escape cancels.`);
  $('map').classList.toggle('aiming', Boolean(act));
}

const pixelOf = event => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];

function targetOf(event) {
  const [x, y] = camera.toWorld(...pixelOf(event)), {frame, setup} = state;
  const inWorld = x >= 0 && y >= 0 && x < setup.width && y < setup.height, cell = cellIndex(frame, x, y);
  return {x, y, inWorld, ground: frame.ground?.[cell], closed: frame.rock?.[cell] > 0, entity: entityAt(...pixelOf(event))};
}

function describe({x, y, inWorld, ground, entity}) {
  const valued = (what, value) => value === undefined ? what : `${what}: ${number(value)}`;
  return [entity && valued(`${entity.type} #${entity.id}`, entity.value), inWorld && valued(`cell (${Math.floor(x)}, ${Math.floor(y)})`, ground)].filter(Boolean).join('\n');
}

canvas.onpointerdown = event => {
  if (event.button !== 0 || !state.frame) return;
  canvas.setPointerCapture(event.pointerId);
  drag = {from: pixelOf(event), moved: false};
};

canvas.onpointermove = event => {
  if (!drag) return state.frame && say($('pointer'), describe(targetOf(event)));
  const to = pixelOf(event), dx = to[0] - drag.from[0], dy = to[1] - drag.from[1];
  if (!drag.moved && Math.hypot(dx, dy) < 4 * devicePixelRatio) return;
  drag = {from: to, moved: true};
  camera.pan(dx, dy);
};

canvas.onpointerup = event => {
  const clicked = drag && !drag.moved, act = aiming;
  drag = null;
  if (!clicked) return;
  aim();
  if (act) act(targetOf(event));
  else select(targetOf(event).entity?.id ?? null);
};

canvas.onpointercancel = () => drag = null;
canvas.onpointerleave = () => say($('pointer'), '');
canvas.addEventListener('wheel', event => {
  event.preventDefault();
  if (state.frame) camera.zoomAt(...pixelOf(event), Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)));
}, {passive: false});
$('fit').onclick = () => camera.fit();
