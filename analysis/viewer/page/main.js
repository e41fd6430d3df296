// The loop that fetches frames. It asks for one while the last is painted, and
// never gets further ahead, so a slow page skips ticks and a hidden one asks for none.
import './charts.js';
import './inspector.js';
import './legend.js';
import './settings.js';
import {$, say} from './dom.js';
import {decodeFrame} from './frame.js';
import {paint} from './map.js';
import {Refusal, ask, post} from './server.js';
import {emit, on, state} from './state.js';

let version = 0, request = new AbortController(), painted = null;

on('view', () => {
  version = 0;
  request.abort();
});

async function loadSetup() {
  const setup = await ask('setup');
  for (const name in setup) setup[name] ??= [];
  Object.assign(state, {setup, frame: null});
  document.title = `${setup.name} · Picoworld`;
  $('name').textContent = setup.name;
  $('summary').textContent = $('summary').title = setup.summary;
  emit('setup');
}

async function nextFrame() {
  const {signal} = request = new AbortController();
  const frame = decodeFrame(await (await post('frame', {after: version, ...state.view}, signal)).arrayBuffer());
  await painted;
  if (frame.edition !== state.setup?.edition) return loadSetup();
  if (signal.aborted) return;
  version = frame.version;
  state.frame = frame;
  say($('fault'), [frame.fault && `The saved file has a fault, so this is still the earlier model.\n${frame.fault}`, frame.failure].filter(Boolean).join('\n\n'));
  emit('frame');
  painted = paint();
}

async function run() {
  for (;;) {
    try {
      await nextFrame();
    } catch (error) {
      if (error.name === 'AbortError') continue;
      console.warn(error);
      say($('fault'), error instanceof Refusal ? error.message : 'The viewer has stopped. Run picoworld watch again to go on.');
      // Whatever answers next may be another process, whose counts start afresh.
      version = 0;
      if (state.setup) state.setup.edition = 0;
      await new Promise(resolve => setTimeout(resolve, 1000));
    }
  }
}

run();
