// For each key, a chart of every problem's speed-up over its first value.
/* global shape, study, slice, fastest, varies, valuesText, microseconds */
/* exported curvesOf, orderOf, colourOf, mostCurves */

const mostCurves = 12;
const palette = ['#3f83d1', '#e08a1e', '#2e9e6f', '#cf3d3d', '#9b6ad0', '#8c6239', '#d0669b', '#4fb0c6', '#a3a820', '#1d2530', '#7d8aa0', '#23508c'];
/** @param {number} group */
const colourOf = (group) => palette[group % palette.length];

/**
 * Round numbers that enclose the range.
 * @param {number} least @param {number} most
 */
function ticksFor(least, most) {
  const rough = Math.max(most - least, 0.1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) || 10);
  const [first, last] = [Math.floor(least / step + 1e-9), Math.ceil(Math.max(most, least + 0.1) / step - 1e-9)];
  return Array.from({length: last - first + 1}, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

/**
 * The key's steps from left to right: numbers rise, and other values keep their order.
 * @param {Key} key
 */
function orderOf(key) {
  const steps = key.values.map((_, step) => step);
  const numeric = key.values.every((value) => Number.isFinite(Number(value)));
  return numeric ? steps.sort((a, b) => Number(key.values[a]) - Number(key.values[b])) : steps;
}

/** @param {number} key @param {number[]} groups @returns {Element[]} None if the key changes the problem itself. */
function curvesOf(key, groups) {
  const {name, values} = study.keys[key];
  const order = orderOf(study.keys[key]);
  const curves = groups.map((group) => {
    /** @type {Row[][]} */
    const byStep = values.map(() => []);
    for (const row of slice(group, [key])) if (row.cycles && row.steps[key] >= 0) byStep[row.steps[key]].push(row);
    return order.flatMap((step) => fastest(byStep[step]) || []);
  }).filter((rows) => varies(rows, key));
  if (!curves.length) return [];

  const speedups = curves.flatMap((rows) => rows.map((row) => rows[0].time / row.time));
  const ticks = ticksFor(speedups.reduce((a, b) => Math.min(a, b)), speedups.reduce((a, b) => Math.max(a, b)));
  /** @param {number} speedup */
  const y = (speedup) => 190 - 180 * (speedup - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  /** @param {number} step */
  const x = (step) => 64 + 300 * order.indexOf(step) / (order.length - 1);
  const chart = shape('svg', {'viewBox': '0 0 400 236', 'role': 'img', 'aria-label': `Speed-up by ${name}`});
  for (const tick of ticks) {
    chart.append(shape('line', {x1: 46, x2: 390, y1: y(tick), y2: y(tick), stroke: tick === 1 ? '#8a94a1' : '#e6eaef'}),
        shape('text', {'x': 40, 'y': y(tick) + 4, 'text-anchor': 'end', 'fill': '#66717f'}, `${tick}×`));
  }
  const widest = values.reduce((most, value) => Math.max(most, Math.min(value.length, 18)), 2);
  const every = Math.ceil((order.length - 1) * (widest + 1) * 6.5 / 300);
  order.filter((_, i) => i % every === 0).forEach((step) =>
    chart.append(shape('text', {'x': x(step), 'y': 208, 'text-anchor': 'middle', 'fill': '#66717f'}, values[step].slice(-18))));
  chart.append(shape('text', {'x': 214, 'y': 228, 'text-anchor': 'middle', 'font-weight': 'bold'}, name));
  for (const rows of curves) {
    const colour = colourOf(rows[0].group);
    const places = rows.map((row) => [x(row.steps[key]), y(rows[0].time / row.time)]);
    chart.append(shape('polyline', {'points': places.join(' '), 'fill': 'none', 'stroke': colour, 'stroke-width': 2}));
    rows.forEach((row, i) => chart.append(shape('circle', {cx: places[i][0], cy: places[i][1], r: 3.5, fill: colour},
        shape('title', {}, `${study.groups[row.group]}\n${valuesText(row)}\n${(rows[0].time / row.time).toFixed(2)}×, ` +
          `${microseconds(row)}, bound by ${row.what} at ${row.where}`))));
  }
  return [chart];
}
