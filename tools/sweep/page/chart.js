// Draws speed-ups over a row of values.
/* global shape */
/* exported chartOf, colourOf */

/**
 * @typedef {{label: string, value: number, low: number, high: number, title: string}} Dot
 * @typedef {{group: number, dots: Dot[], isJoined: boolean}} Series
 */

const palette = ['#3f83d1', '#e08a1e', '#2e9e6f', '#cf3d3d', '#9b6ad0', '#a5764a', '#d0669b', '#4fb0c6', '#a3a820', '#5b6ee1', '#7d8aa0', '#e2705a'];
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

/** @param {string} name @param {string[]} labels From left to right. @param {Series[]} all */
function chartOf(name, labels, all) {
  const dots = all.flatMap((series) => series.dots);
  const ticks = ticksFor(dots.reduce((least, {low}) => Math.min(least, low), 1), dots.reduce((most, {high}) => Math.max(most, high), 1));
  const places = new Map(labels.map((label, i) => [label, 72 + 290 * (labels.length > 1 ? i / (labels.length - 1) : 0.5)]));
  /** @param {number} speedup */
  const y = (speedup) => 190 - 180 * (speedup - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  const chart = shape('svg', {'viewBox': '0 0 400 216', 'role': 'img', 'aria-label': `Speed-up by ${name}`});
  for (const tick of ticks) {
    chart.append(shape('line', {x1: 50, x2: 390, y1: y(tick), y2: y(tick), class: tick === 1 ? 'base' : 'grid'}),
      shape('text', {'x': 44, 'y': y(tick) + 4, 'text-anchor': 'end'}, `${tick}×`));
  }
  const widest = labels.reduce((most, label) => Math.max(most, Math.min(label.length, 18)), 2);
  const every = Math.max(1, Math.ceil((labels.length - 1) * (widest + 1) * 7.5 / 290));
  [...places].filter((_, i) => i % every === 0).forEach(([label, x]) =>
    chart.append(shape('text', {x, 'y': 210, 'text-anchor': 'middle', 'class': 'value'}, label.slice(-18))));
  // Intervals and clouds of dots would hide each other in one column.
  const spread = all.some(({isJoined, dots: own}) => !isJoined || own.some(({low, high}) => low < high)) ? Math.min(7, 28 / all.length) : 0;
  all.forEach((series, number) => {
    const colour = colourOf(series.group);
    /** @param {Dot} dot */
    const x = (dot) => Number(places.get(dot.label)) + spread * (number - (all.length - 1) / 2);
    const points = series.dots.map((dot) => [x(dot), y(dot.value)]).join(' ');
    if (series.isJoined) chart.append(shape('polyline', {points, 'fill': 'none', 'stroke': colour, 'stroke-width': 2}));
    for (const dot of series.dots) {
      if (dot.low < dot.high) chart.append(shape('path', {d: `M${x(dot)} ${y(dot.low)}V${y(dot.high)}`, stroke: colour, class: 'interval'}));
      chart.append(shape('circle', {cx: x(dot), cy: y(dot.value), r: 3.5, fill: colour}, shape('title', {}, dot.title)));
    }
  });
  return chart;
}
