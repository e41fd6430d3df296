// Editing. Every tool writes statements of the model language, which the engine runs.
import {$, el, number} from './dom.js';
import {aim} from './pointer.js';
import {command, complain} from './server.js';
import {atRest, on, select, state} from './state.js';

export const edit = code => command('edit', {code});

/** Waits for a click on open ground, and gives act that point as the arguments of move_to and of cell. */
function aimAtGround(prompt, act) {
  aim(prompt, ({x, y, inWorld, closed}) => {
    if (!inWorld || closed) return complain('nothing can stand there: choose an open cell');
    const layer = state.setup.layers > 1 ? `, ${state.view.layer}` : '', cell = `cell(${Math.floor(x)}, ${Math.floor(y)}${layer})`;
    act(state.frame.onGrid ? cell : `${Math.floor(100 * x) / 100}, ${Math.floor(100 * y) / 100}${layer}`, cell);
  });
}

function aimAtEntity(prompt, act) {
  aim(prompt, ({entity}) => entity ? act(entity.id) : complain('there is no entity there: click one to be the container'));
}

const put = (id, place) => edit(`entity(${id}).put(entity(${id}), ${place})`);

export function move({id, container}) {
  aimAtGround('Click where it should stand.', (point, cell) => container ? put(id, cell) : edit(`entity(${id}).move_to(${point})`));
}

export function putInside({id}) {
  aimAtEntity('Click the container.', container => put(id, `entity(${container})`));
}

$('create').onclick = () => aimAtGround(`Click where the ${$('new-type').value} should stand.`, async point => {
  const made = await edit(`_new = spawn(${$('new-type').value})\n_new.move_to(${point})`);
  if (made) select(made.created);
});

// Two edits, so that one that does not fit is refused and not left lying about.
$('create-inside').onclick = () => aimAtEntity('Click the container.', async container => {
  const made = await edit(`spawn(${$('new-type').value})`);
  if (!made) return;
  if (await put(made.created, `entity(${container})`)) return select(made.created);
  await command('undo');
  complain(`a new ${$('new-type').value} does not fit inside #${container}`);
});

$('apply').onclick = () => edit($('statements').value);
$('statements').onkeydown = event => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) $('apply').click();
};
$('undo').onclick = () => command('undo');
$('save').onclick = async () => {
  const saved = await command('save');
  $('saved').hidden = !saved;
  $('saved-command').textContent = saved?.command ?? '';
};

let listed = '';
on('setup', () => $('new-type').replaceChildren(...state.setup.concrete.map(name => new Option(name))));
on('frame', () => {
  const {edits} = state.frame, signature = JSON.stringify(edits);
  $('tools').disabled = $('tree').disabled = !atRest();
  $('pause-first').hidden = atRest();
  $('undo').disabled = !edits.length;
  if (signature === listed) return;
  listed = signature;
  $('edits').replaceChildren(...edits.map(({tick, code}) => el('li', {}, el('span', {className: 'hint'}, `tick ${number(tick)}`), el('pre', {}, code))));
});
