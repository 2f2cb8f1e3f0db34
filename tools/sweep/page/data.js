// The study's rows, and the slices of them that are plotted.
/* global byId */
/* exported study, rowsOf, varies, held, fastest, slice, valuesText, microseconds, ANY */

/**
 * @typedef {{name: string, values: string[], usual: string}} Key
 * @typedef {[number, number[], number, number, number, number]} PackedRow
 * @typedef {{group: number, steps: number[], cycles: number, time: number, what: string, where: string}} Row
 *   A step is a place in its key's values, or -1. A row with no cycles has its status and cause for what and where.
 */

/** @type {{title: string, base: string, build: string, points: number, sampled: boolean, keys: Key[],
 *          groups: string[], words: string[], rows: PackedRow[]}} */
const study = JSON.parse(byId('data').textContent || '');

/** @type {Row[][]} By group. */
const rowsOf = study.groups.map(() => []);
for (const [group, steps, cycles, time, what, where] of study.rows) {
  rowsOf[group].push({group, steps, cycles, time, what: study.words[what], where: study.words[where]});
}

const ANY = -1;
/** By key: the step at which it is held, or ANY for whichever is fastest. A sample has too few exact slices. */
const held = study.keys.map((key) => study.sampled ? ANY : Math.max(key.values.indexOf(key.usual), 0));

/** @param {Row[]} rows @returns {Row | undefined} One that failed only if all did. */
const fastest = (rows) => rows.reduce((best, row) => row.cycles && (!best.cycles || row.time < best.time) ? row : best, rows[0]);

/**
 * Whether the key takes several values in these rows.
 * @param {Row[]} rows @param {number} key
 */
const varies = (rows, key) => rows.some((row) => row.steps[key] !== rows[0].steps[key]);

/**
 * A group's rows with all keys but `free` held. A key that follows from the free ones, as when they change together,
 * is free too.
 * @param {number} group @param {number[]} free
 */
function slice(group, free) {
  const all = rowsOf[group];
  /** @param {number} key */
  const follows = (key) => free.some((leader) => {
    const seen = new Map(all.map((row) => [row.steps[leader], row.steps[key]]));
    return all.every((row) => seen.get(row.steps[leader]) === row.steps[key]);
  });
  return held.reduce((rows, step, key) => {
    const kept = step === ANY || follows(key) ? rows : rows.filter((row) => row.steps[key] === step);
    return kept.length ? kept : rows;
  }, all);
}

/** @param {Row} row */
const valuesText = (row) => study.keys.flatMap((key, i) => row.steps[i] < 0 ? [] : `${key.name}=${key.values[row.steps[i]]}`).join(' ');
/** @param {Row} row */
const microseconds = (row) => `${row.time.toFixed(row.time < 100 ? 2 : 1)} µs`;
