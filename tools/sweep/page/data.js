// The study's rows, and the slices of them that are plotted.
/* global byId, recall */
/* exported study, rowsOf, held, heldText, hold, fastest, slice, othersOf, orderOf, axisName, valuesText, microseconds, times,
   FASTEST, ALL */

/**
 * @typedef {{name: string, values: string[], usual: string}} Key
 * @typedef {{value: number, low: number, high: number}} Speedup
 * @typedef {{key: string, matters: boolean, slowest: string, fastest: string, gain: Speedup, values: string[],
 *   speedups: Speedup[]}} KeyEffect
 * @typedef {{name: string, axes: number[][], effects: {points: number, exact: boolean, keys: KeyEffect[]} | null}} Group
 *   One problem. An axis is a key that changes within it, or several that change together.
 * @typedef {[number, number[], number, number, number, number]} PackedRow
 * @typedef {{group: number, steps: number[], cycles: number, time: number, what: string, where: string}} Row
 *   A step is a place in its key's values, or -1. A row with no cycles has its status and cause for what and where.
 */

/** @type {{title: string, base: string, build: string, points: number, sampled: boolean, keys: Key[],
 *          groups: Group[], words: string[], rows: PackedRow[]}} */
const study = JSON.parse(byId('data').textContent || '');

/** @type {Row[][]} By group. */
const rowsOf = study.groups.map(() => []);
for (const [group, steps, cycles, time, what, where] of study.rows) {
  rowsOf[group].push({group, steps, cycles, time, what: study.words[what], where: study.words[where]});
}

/** A key may also be held at whichever value is fastest, or be left to take all its values. */
const [FASTEST, ALL] = [-1, -2];
/** @param {number} key @param {number} step */
const heldText = (key, step) => step === FASTEST ? 'the fastest' : step === ALL ? 'all values' : study.keys[key].values[step];
/** By key: its step. A sample has too few points that differ in one key alone. */
const held = study.keys.map(({values, usual}, key) => {
  const steps = [ALL, ...study.sampled ? [] : [FASTEST], ...values.keys()];
  const recalled = steps.find((step) => heldText(key, step) === recall(`hold.${key}`));
  return recalled !== undefined ? recalled : study.sampled ? ALL : Math.max(values.indexOf(usual), 0);
});

/**
 * Holds the keys that change with it too.
 * @param {number} group @param {number} key @param {number} step
 */
function hold(group, key, step) {
  held[key] = step;
  const axis = study.groups[group].axes.find((keys) => keys.includes(key)) || [];
  const rows = rowsOf[group].filter(({steps}) => steps[key] === step);
  if (rows.some(({steps}) => axis.every((other) => steps[other] === held[other]))) return;
  for (const other of axis) held[other] = step < 0 ? step : rows.length ? rows[0].steps[other] : held[other];
}

/** @param {Row[]} rows @returns {Row | undefined} One that failed only if all did. */
const fastest = (rows) => rows.reduce((best, row) => row.cycles && (!best.cycles || row.time < best.time) ? row : best, rows[0]);

/**
 * The keys that change in a group, but not with those that are `free`.
 * @param {number} group @param {number[]} free
 */
const othersOf = (group, free) => study.groups[group].axes.filter((axis) => !free.some((key) => axis.includes(key))).flat();

/**
 * A group's rows that have the held values, but for the keys that are `free`.
 * @param {number} group @param {number[]} free
 */
function slice(group, free) {
  const keys = othersOf(group, free).filter((key) => held[key] >= 0);
  return rowsOf[group].filter(({steps}) => keys.every((key) => steps[key] === held[key]));
}

/**
 * A key's steps, with numbers rising and other values as a dictionary has them.
 * @param {number} key
 */
function orderOf(key) {
  const {values} = study.keys[key];
  const {compare} = new Intl.Collator('en', {numeric: true});
  const isNumeric = values.every((value) => Number.isFinite(Number(value)));
  return [...values.keys()].sort((a, b) => isNumeric ? Number(values[a]) - Number(values[b]) : compare(values[a], values[b]));
}

/** @param {number[]} axis */
const axisName = (axis) => axis.map((key) => study.keys[key].name).join(' with ');
/** @param {Row} row */
const valuesText = (row) => study.keys.flatMap((key, i) => row.steps[i] < 0 ? [] : `${key.name}=${key.values[row.steps[i]]}`).join(' ');
/** @param {number} time */
const microseconds = (time) => `${time.toFixed(time < 100 ? 2 : 1)} µs`;
/** @param {number} speedup */
const times = (speedup) => `${speedup.toFixed(2)}×`;
