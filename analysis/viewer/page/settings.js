// The seed and the parameters.
import {$, el} from './dom.js';
import {command} from './server.js';
import {on, state} from './state.js';

function setting({name, value, doc, changed}, id) {
  return el('label', {className: changed ? 'field changed' : 'field'},
    el('span', {}, name), el('input', {id, value, spellcheck: false, autocomplete: 'off'}), Boolean(doc) && el('span', {className: 'hint'}, doc));
}

on('setup', () => {
  const {seed, params} = state.setup;
  $('params').replaceChildren(setting({name: 'Seed', value: seed}, 'seed'), ...params.map(param => setting(param, `param-${param.name}`)));
});

$('settings').onsubmit = event => {
  event.preventDefault();
  const params = Object.fromEntries(state.setup.params.map(({name}) => [name, $(`param-${name}`).value]));
  command('restart', {seed: $('seed').value, params});
};
$('reset').onclick = () => command('restart', {reset: true});
