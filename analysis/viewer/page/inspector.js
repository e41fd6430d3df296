// The selected entity's tree, and the controls that change it.
import {$, el, number} from './dom.js';
import {edit, move, putInside} from './editor.js';
import {Refusal, ask, complain} from './server.js';
import {on, select, state} from './state.js';
import {keepFresh} from './tabs.js';

const mostListed = 200;
const hint = (...text) => el('p', {className: 'hint'}, ...text);
const button = (text, onclick, properties = {}) => el('button', {onclick, ...properties}, text);

function section(title, items) {
  if (!items?.length) return [];
  const more = items.length - mostListed;
  return [el('h2', {}, title), ...items.slice(0, mostListed), more > 0 && hint(`and ${number(more)} more`)];
}

// A link is no button, so that it works while the fieldset is disabled. It acts
// on the press, as the tree may be rebuilt before the release.
function mention({id, type}) {
  if (!type) return el('span', {className: 'hint'}, `#${id} (gone)`);
  const follow = event => {
    event.preventDefault();
    select(id);
  };
  return el('a', {className: 'quiet', href: '#', onpointerdown: follow, onclick: follow}, `${type} #${id}`);
}

/** Makes a row whose value can be typed over. statement turns what was typed into an edit. */
function field(name, shown, statement, ...notes) {
  const input = el('input', {value: shown, name, spellcheck: false, autocomplete: 'off'});
  input.onchange = async () => {
    input.blur();
    if (!await edit(statement(input.value))) input.value = shown;
  };
  return el('label', {className: 'field'}, el('span', {}, name), input, ...notes);
}

const tidy = text => /^-?\d+\.\d{5,}$/.test(text) ? String(Number(Number(text).toPrecision(6))) : text;

function holding(self, {name, value}) {
  const of = name === 'mana' ? '' : `, of=${name}`;
  return field(name, String(value), typed => {
    const change = Number((Number(typed.trim() || NaN) - value).toFixed(6));
    if (Number.isNaN(change)) return `${self}.absorb((${typed}) - ${value}${of})`;
    return `${self}.${change < 0 ? 'burn' : 'absorb'}(${Math.abs(change)}${of})`;
  });
}

function attribute(self, {name, value, base, origin, min, max, modifiers}) {
  const range = min !== null && max !== null ? `${number(min)} to ${number(max)}` : min !== null ? `at least ${number(min)}` : max !== null ? `at most ${number(max)}` : '';
  const reasons = [
    hint(modifiers ? `base ${tidy(base)}: ` : '', origin, range && `; range ${range}`),
    ...(modifiers ?? []).map(m => hint(`→ ${tidy(m.result)} by ${m.influence}: `, el('code', {}, m.formula), m.priority !== 0 && ` (priority ${m.priority})`)),
  ];
  return field(name, tidy(value), typed => `${self}.${name} = ${typed}`, ...reasons);
}

function influences(self, held) {
  const others = state.setup.influences.filter(name => !held.includes(name));
  const menu = el('select', {id: 'gain', ariaLabel: 'Add an influence'}, new Option('Add…', ''), others.map(name => new Option(name)));
  menu.onchange = async () => {
    menu.blur();
    await edit(`${self}.gain(${menu.value})`);
    menu.value = '';
  };
  const chips = held.map(name => el('span', {className: 'chip'}, name, button('×', () => edit(`${self}.lose(${name})`), {className: 'quiet', ariaLabel: `Remove ${name}`})));
  return state.setup.influences.length ? [el('div', {className: 'chips'}, chips, others.length > 0 && menu)] : [];
}

function gene({chromosome, word, feeds, silent}, expressed, diploid) {
  const fed = (feeds ?? []).map(({name, value}) => `${name}${value === 1 ? '' : ` ×${number(value)}`} = ${number(expressed.get(name))}`);
  return el('div', {className: silent ? 'gene silent' : 'gene'},
    el('span', {}, diploid && `${'ab'[chromosome]} `, el('code', {}, word)), el('span', {}, silent ? 'silent' : fed.join(', ')));
}

function tree(e) {
  const self = `entity(${e.id})`, held = state.setup.quantities.length, line = (...parts) => el('p', {}, ...parts);
  const expressed = new Map(e.phenotype.slice(held).map(m => [m.name, m.value])), diploid = e.genes?.some(g => g.chromosome > 0);
  return [
    el('h3', {}, `${e.type} #${e.id}`),
    e.description && line(e.description),
    hint(`At (${number(e.x)}, ${number(e.y)})`, state.setup.layers > 1 && ` in layer ${e.layer}`, `, generation ${number(e.generation)}`),
    el('div', {className: 'row'}, button('Move…', () => move(e), {id: 'move'}), button('Put inside…', () => putInside(e), {id: 'put'}), button('Remove', () => edit(`${self}.die()`), {id: 'remove'})),
    ...section('Holds', e.phenotype.slice(0, held).map(m => holding(self, m))),
    ...section('Influences', influences(self, e.influences ?? [])),
    ...section('Inside', e.container && [line(mention(e.container))]),
    ...section('Contents', e.contents.map(other => line(mention(other)))),
    ...section('Bonds', e.links.map(l => l.outgoing ? line(`${l.kind} → `, mention(l.other)) : line(`${l.kind} ← `, mention(l.other)))),
    ...section('Waiting messages', e.messages.map(m => line(`${m.event} (${number(m.value)})`, m.sender && ' from ', m.sender && mention(m.sender)))),
    ...section('Parents', e.parents.map(other => line(mention(other)))),
    ...section('Attributes', e.attributes?.map(a => attribute(self, a))),
    ...section('Genes, and what they express', e.genes?.map(g => gene(g, expressed, diploid))),
  ].filter(Boolean);
}

let shown = '';
keepFresh('entity', async () => {
  const id = state.selected;
  let entity = null;
  try {
    if (id !== null) entity = await ask('entity', {id});
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    entity = `At this tick, ${error.message}.`;
  }
  const signature = JSON.stringify([state.setup.edition, entity]);
  if (signature === shown) return;
  shown = signature;
  $('tree').replaceChildren(...entity?.type ? tree(entity) : [hint(entity ?? 'Click an entity on the map to see all that it is.')]);
});

on('setup', () => select(null));
$('find').onsubmit = event => {
  event.preventDefault();
  const text = $('find-id').value.trim().replace('#', '');
  if (/^\d{1,15}$/.test(text)) select(Number(text));
  else complain(`“${text}” is not an id: give a whole number`);
};
