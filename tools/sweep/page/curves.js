// For each key, a chart of what it does to every problem's speed.
/* global element, study, held, ALL, FASTEST, slice, othersOf, orderOf, fastest, axisName, valuesText, microseconds, times,
   chartOf */
/* exported curvesOf */

/** @typedef {Series & {remark: string}} Curve */

const mostDots = 2000;

/** @param {number[]} axis @param {Row} row */
const labelOf = (axis, row) => axis.map((key) => study.keys[key].values[row.steps[key]]).join('/');

/**
 * From all the problem's points.
 * @param {number} group @param {number[]} axis @returns {Curve}
 */
function averageCurve(group, axis) {
  const {name, effects} = study.groups[group];
  const effect = effects && effects.keys.find(({key}) => key === axisName(axis));
  if (!effects || !effect) return {group, dots: [], isJoined: false, remark: `${name}: too few points for an average.`};
  const dots = effect.speedups.map((speedup, i) => ({...speedup, label: effect.values[i], title:
    `${name}\n${effect.key}=${effect.values[i]}\n${times(speedup.value)}` + (effects.exact ? '' : ` (${speedup.low.toFixed(2)} to ${speedup.high.toFixed(2)})`)}));
  return {group, dots, isJoined: true, remark: effects.exact ? 'On average over the other keys.' : 'Estimated from all points, with 95% intervals.'};
}

/** @param {number} group @param {number[]} axis @returns {Curve} */
function curveOf(group, axis) {
  const {name} = study.groups[group];
  const others = othersOf(group, axis).map((key) => held[key]);
  if (others.length && others.every((step) => step === ALL)) return averageCurve(group, axis);
  const ranks = new Map(orderOf(axis[0]).map((step, rank) => [step, rank]));
  const all = slice(group, axis);
  let rows = all.filter(({cycles}) => cycles).sort((a, b) => Number(ranks.get(a.steps[axis[0]])) - Number(ranks.get(b.steps[axis[0]])));
  if (!rows.length) return {group, dots: [], isJoined: false, remark: `${name}: no such points${all.length ? ' ran well' : ''}.`};
  const isJoined = !others.includes(ALL);
  if (isJoined) {
    /** @type {Map<string, Row>} */
    const best = new Map();
    for (const row of rows) best.set(labelOf(axis, row), fastest([best.get(labelOf(axis, row)) || row, row]) || row);
    rows = [...best.values()];
  }
  const base = isJoined ? rows[0].time : rows.reduce((most, {time}) => Math.max(most, time), 0);
  const dots = rows.filter((_, i) => i % Math.ceil(rows.length / mostDots) === 0).map((row) => {
    const value = base / row.time;
    return {label: labelOf(axis, row), value, low: value, high: value,
      title: `${name}\n${valuesText(row)}\n${times(value)}, ${microseconds(row.time)}, bound by ${row.what} at ${row.where}`};
  });
  const remark = rows.length === 1 ? `${name}: only one such point.` :
    !isJoined ? 'Single points, over the slowest of them. They differ in other keys too, so this is not what this key does.' :
    others.includes(FASTEST) ? 'Each dot is the fastest of several points, so other keys may change too.' : '';
  return {group, dots, isJoined, remark};
}

/** @param {number[]} groups */
function curvesOf(groups) {
  /** @type {Map<string, {axis: number[], members: number[]}>} */
  const byName = new Map();
  for (const group of groups) {
    for (const axis of study.groups[group].axes) {
      const entry = byName.get(axisName(axis)) || {axis, members: []};
      entry.members.push(group);
      byName.set(axisName(axis), entry);
    }
  }
  return [...byName].map(([name, {axis, members}]) => {
    const curves = members.map((group) => curveOf(group, axis));
    const drawn = new Set(curves.flatMap(({dots}) => dots.map(({label}) => label)));
    const order = orderOf(axis[0]).map((step) => study.keys[axis[0]].values[step]);
    // A label is a value, several with `/`, or a range with `..`.
    /** @param {string} label */
    const rank = (label) => order.findIndex((value) => label === value || label.startsWith(`${value}/`) || label.startsWith(`${value}..`));
    const labels = [...drawn].map((label) => ({label, at: rank(label)})).sort((a, b) => a.at - b.at).map(({label}) => label);
    const caption = element('figcaption', 'note', element('b', '', name), [...new Set(curves.map(({remark}) => remark))].join(' '));
    return element('figure', '', caption, labels.length ? chartOf(name, labels, curves) : '');
  });
}
