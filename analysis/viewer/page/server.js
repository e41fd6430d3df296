// Talking to the engine.
import {$, say} from './dom.js';

/** The engine's answer that it will not do something, as opposed to no answer. */
export class Refusal extends Error {}

export async function post(name, request, signal) {
  const response = await fetch(`api/${name}`, {method: 'POST', body: JSON.stringify(request), signal});
  if (!response.ok) throw new Refusal((await response.text()).trimEnd());
  return response;
}

export const ask = async (name, request = {}) => (await post(name, request)).json();

export const complain = text => say($('refusal'), text);

let queue = Promise.resolve();

/** Sends a command after those already sent. If it fails, shows why and gives null. */
export function command(name, request) {
  queue = queue.then(() => ask(name, request)).then(reply => {
    complain('');
    return reply;
  }, error => {
    complain(error.message);
    return null;
  });
  return queue;
}

$('refusal').onclick = () => getSelection().isCollapsed && complain('');
