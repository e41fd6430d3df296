// The charts: populations, conserved quantities, traits and measures.
import {css, rounded} from './colour.js';
import {typeStyle} from './crowd.js';
import {$, el, number} from './dom.js';
import {Plot} from './plot.js';
import {ask} from './server.js';
import {on, state} from './state.js';
import {keepFresh} from './tabs.js';
import {seek} from './transport.js';

const bins = 40, millionths = 1e6;
let figures = [];

function figure(title, lines, options = {}) {
  const canvas = el('canvas', {title: 'Click to go to this tick'}), made = {lines, canvas, ...options};
  const keys = lines.map(line => {
    const dot = el('i');
    dot.style.background = line.colour;
    return el('span', {}, lines.length > 1 && dot, line.name, line.readout = el('b'));
  });
  canvas.onclick = event => made.plot && seek(made.plot.tickAt(event.offsetX));
  $('charts').append(el('figure', {className: options.trait ? 'trait' : lines.length > 3 ? 'busy' : ''}, el('figcaption', {}, el('h3', {}, title), keys), canvas));
  return made;
}

on('setup', () => {
  const {concrete, quantities, traits, measures} = state.setup;
  const holding = (prefix, name, colour) => ({name, colour, column: prefix + name, unit: millionths});
  $('charts').replaceChildren();
  figures = [
    figure('Population', concrete.map(name => ({name, column: name, colour: css(typeStyle(name).colour)})), {fromZero: true}),
    ...quantities.map((name, q) => {
      const prefix = q ? `ledger_${name}_` : 'ledger_';
      return figure(q ? name : 'Mana', [holding(prefix, 'entities', '#ffb866'), holding(prefix, 'ground', '#6fd3a7')], {fromZero: true, optional: true});
    }),
    ...traits.map((trait, place) => figure(trait.Name, [{name: 'mean', column: `${trait.Name}_mean`, colour: '#ffb866'}], {trait, place})),
    ...measures.map(name => figure(name, [{name: '', column: name, colour: '#6fbcff'}])),
  ];
});

/** Shows the tenths of a trait's range that have ever been occupied. */
function shade(plot, {Min: min, Max: max}, histograms) {
  const tenth = bins / 10, used = [...Array(bins).keys()].filter(bin => histograms.some(histogram => histogram[bin]));
  const from = tenth * Math.floor((used[0] ?? 0) / tenth), to = tenth * Math.ceil(((used.at(-1) ?? bins - 1) + 1) / tenth);
  plot.axes(...[from, to].map(bin => min + (max - min) * bin / bins));
  plot.density(histograms.map(histogram => histogram.subarray(from, to)));
}

keepFresh('charts', async () => {
  const {edition, columns, samples, now} = await ask('charts');
  if (edition !== state.setup.edition) return;
  const tick = now.series[0], {first, last} = state.setup;
  if (!samples.length || tick > samples.at(-1).series[0]) samples.push(now);
  const ticks = samples.map(sample => sample.series[0]), spreads = samples.map(sample => Uint8Array.from(atob(sample.spread ?? ''), c => c.charCodeAt(0)));
  // The axis grows with the run, so that its early ticks are not a sliver.
  const reached = ticks.at(-1), roomy = first + rounded(0, Math.max(20, reached - first))[1], end = reached <= last ? Math.min(Math.max(last, first + 1), roomy) : roomy;
  for (const f of figures) {
    f.values = f.lines.map(({column, unit = 1, readout}) => {
      const place = columns.indexOf(column), read = sample => sample.series[place] === null ? null : sample.series[place] / unit;
      readout.textContent = number(read(now));
      return samples.map(read);
    });
    f.canvas.parentNode.hidden = Boolean(f.optional) && f.values.every(line => line.every(value => value === 0));
  }
  for (const f of figures) {
    const plot = f.plot = new Plot(f.canvas, ticks, first, end);
    if (f.trait) {
      shade(plot, f.trait, spreads.map(spread => spread.subarray(f.place * bins, (f.place + 1) * bins)));
    } else {
      plot.axesFor(f.values, f.fromZero);
    }
    f.lines.forEach((line, i) => plot.line(f.values[i], line.colour));
    plot.cursor(tick);
  }
});
