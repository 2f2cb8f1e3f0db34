// One problem's speed over two keys, with the bottleneck in each cell.
/* global element, note, counted, sum, study, held, ALL, slice, othersOf, fastest, orderOf, valuesText, microseconds, times */
/* exported heatMapOf */

const mostHeatSteps = 60;

/** @param {Row[]} rows */
const logTimes = (rows) => rows.filter(({cycles}) => cycles).map(({time}) => Math.log(time));
/** @param {number[]} numbers */
const mean = (numbers) => sum(numbers) / numbers.length;

/**
 * The standard deviation of the logarithms of times within a cell, over all cells. NaN if none has two.
 * @param {Row[][]} cells
 */
function spreadWithin(cells) {
  const all = cells.map(logTimes).filter((logs) => logs.length > 1);
  const squares = all.map((logs) => sum(logs.map((log) => log ** 2)) - logs.length * mean(logs) ** 2);
  return Math.sqrt(Math.max(0, sum(squares)) / sum(all.map((logs) => logs.length - 1)));
}

/**
 * What stands for the rows of a cell: their geometric mean, or else the fastest.
 * @param {Row[]} rows @param {boolean} isMean @param {number} spread
 */
function cellFor(rows, isMean, spread) {
  const logs = logTimes(rows);
  const row = fastest(rows) || rows[0];
  if (!isMean || !logs.length) return {time: row.cycles ? row.time : 0, what: row.what, title: `${valuesText(row)}\n${row.where}`};
  const margin = spread ? ` ±${Math.round(100 * Math.expm1(2 * spread / Math.sqrt(logs.length)))}%` : '';
  return {time: Math.exp(mean(logs)), what: counted(logs.length, 'point') + margin, title: ''};
}

/** @param {number} group @param {number} across @param {number} down */
function heatMapOf(group, across, down) {
  const rows = slice(group, [across, down]);
  if (!rows.length) return [note('There are no such points.')];
  /** @type {Map<string, Row[]>} */
  const byPlace = new Map();
  for (const row of rows) {
    const place = `${row.steps[across]} ${row.steps[down]}`;
    const sharers = byPlace.get(place) || [];
    sharers.push(row);
    byPlace.set(place, sharers);
  }
  const isMean = othersOf(group, [across, down]).some((key) => held[key] === ALL);
  const spread = study.sampled ? spreadWithin([...byPlace.values()]) : 0;
  const cells = new Map([...byPlace].map(([place, sharers]) => [place, cellFor(sharers, isMean, spread)]));
  const all = [...cells.values()].map(({time}) => time).filter(Boolean);
  const [least, most] = [all.reduce((a, b) => Math.min(a, b), Infinity), all.reduce((a, b) => Math.max(a, b), 0)];

  /** @param {string} place */
  const cellAt = (place) => {
    const cell = cells.get(place);
    if (!cell) return element('td', 'note', 'no such point');
    const made = cell.time ?
      element('td', '', element('b', '', times(most / cell.time)), microseconds(cell.time), element('br', ''), cell.what) :
      element('td', 'failed', cell.what);
    // Differences of a few percent stay pale.
    const heat = Math.log(most / cell.time) / Math.max(Math.log(most / least), 0.2);
    made.style.background = cell.time ? `rgba(46, 158, 111, ${0.06 + 0.5 * heat})` : 'var(--bad-paper)';
    made.title = cell.title;
    return made;
  };
  const [xs, ys] = [across, down].map((key) => {
    const present = new Set(rows.map((row) => row.steps[key]));
    const steps = orderOf(key).filter((step) => present.has(step));
    return steps.filter((_, i) => i % Math.ceil(steps.length / mostHeatSteps) === 0);
  });
  return [
    !isMean ? '' : note('Each cell is the geometric mean of its points.' +
      (study.sampled ? ' Their other keys differ by chance; ± is two standard errors of that.' : '')),
    element('table', '',
      element('tr', '', element('th', ''), ...xs.map((x) => element('th', '', study.keys[across].values[x]))),
      ...ys.map((y) => element('tr', '', element('th', '', study.keys[down].values[y]), ...xs.map((x) => cellAt(`${x} ${y}`))))),
  ];
}
