// Play, pause, step and seek, by button and by key.
import {camera} from './camera.js';
import {$, number} from './dom.js';
import {aim} from './pointer.js';
import {command, complain} from './server.js';
import {on, state} from './state.js';

const control = request => command('control', request);
let wanted = null, scrubbing = false, typing = false;
let recent = [];  // the times and ticks of the last second's frames

/** Goes to a tick. Of those asked for while a request is out, only the last is sent. */
export async function seek(tick) {
  const busy = wanted !== null;
  wanted = tick;
  if (busy) return;
  for (let sent = null; sent !== wanted;) await control({seek: sent = wanted});
  wanted = null;
}

function doing({playing, goal, ending, agrees, tick}) {
  const now = performance.now();
  recent = playing ? [...recent.filter(r => now - r.at < 2500), {at: now, tick}] : [];
  if (playing) {
    const seconds = (now - recent[0].at) / 1000, rate = count => number(Math.round(count / seconds));
    return seconds < 0.5 ? 'Playing' : `Playing: ${rate(tick - recent[0].tick)} ticks/s, ${rate(recent.length - 1)} frames/s`;
  }
  if (goal >= 0) return `Going to tick ${number(goal)}…`;
  const verdict = agrees === null ? '' : agrees ? ', with the recorded digest' : ', but NOT with the recorded digest';
  return {'': 'Paused', finished: 'Finished', stopped: 'Stopped by its condition'}[ending] + verdict;
}

on('frame', () => {
  const {frame, setup} = state;
  $('play').textContent = frame.playing || frame.goal >= 0 ? 'Pause' : frame.ending ? 'Go on' : 'Play';
  if (Number($('speed').value) !== frame.speed && document.activeElement !== $('speed')) $('speed').value = frame.speed;
  if (!scrubbing) Object.assign($('scrub'), {min: setup.first, max: Math.max(setup.last, frame.furthest, frame.goal), value: frame.tick});
  if (!typing) $('tick').value = frame.tick;
  $('last').textContent = `of ${number(setup.last)}`;
  $('doing').textContent = doing(frame);
  $('doing').classList.toggle('bad', frame.agrees === false);
  $('digest').textContent = frame.digest;
});

$('play').onclick = () => control({play: $('play').textContent !== 'Pause'});
$('step').onclick = () => control({step: 1});
$('back').onclick = () => control({step: -1});
$('rewind').onclick = () => seek(0);
$('speed').onchange = () => control({speed: Number($('speed').value)});
$('scrub').oninput = () => seek(Number($('scrub').value));
$('scrub').onpointerdown = () => scrubbing = true;
$('scrub').onpointerup = $('scrub').onpointercancel = () => scrubbing = false;
$('tick').onfocus = () => {
  typing = true;
  $('tick').select();
};
$('tick').onblur = () => typing = false;
$('go').onsubmit = event => {
  event.preventDefault();
  const text = $('tick').value.replaceAll(',', '').trim(), tick = Number(text);
  if (!text || !Number.isSafeInteger(tick) || tick < 0) return complain(`“${text}” is not a tick: give a whole number`);
  $('tick').blur();
  seek(tick);
};

addEventListener('keydown', event => {
  if (event.key === 'Escape') return aim(), complain('');
  if (!state.frame || event.ctrlKey || event.metaKey || event.altKey || event.target.matches('input, select, textarea')) return;
  if (event.key === ' ' && event.target.matches('button:focus-visible:not(#play)')) return;
  const zoom = factor => () => camera.zoomAt(camera.width / 2, camera.height / 2, factor), press = id => () => $(id).click();
  const act = {' ': press('play'), ArrowRight: press('step'), ArrowLeft: press('back'), Home: press('rewind'), f: press('fit'), '+': zoom(1.5), '=': zoom(1.5), '-': zoom(1 / 1.5)}[event.key];
  if (!act) return;
  event.preventDefault();
  act();
});
