// What the parts of the page share, and how they hear that it has changed.

export const state = {
  setup: null,     // the run's constants: see setup in setup.go
  frame: null,     // see frame.js
  selected: null,  // an entity's id
  view: {colour: '', ground: '', layer: 0},
  hiddenTypes: new Set(),
};

const bus = new EventTarget();

/**
 * Events: setup and frame, when one arrives; view, when another frame is needed;
 * look, when the same frame needs drawing again; selected.
 */
export const on = (event, listener) => bus.addEventListener(event, () => listener());
export const emit = event => bus.dispatchEvent(new Event(event));

export function select(id) {
  state.selected = id;
  emit('selected');
}

export const atRest = () => !state.frame.playing && state.frame.goal < 0;
