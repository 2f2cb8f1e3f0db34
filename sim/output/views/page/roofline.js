// Vector compute instructions a cycle against those for each byte of global memory, under what the chip allows.
/* global note, shape, sum, counted, Lane, laneColours */
/* exported rooflineOf */

/** @param {number[]} values @param {number} first @param {number} last The pixels at the ends. */
function logAxis(values, first, last) {
  const low = Math.floor(Math.log10(Math.min(...values)) - 0.2);
  const high = Math.ceil(Math.log10(Math.max(...values)) + 0.2);
  const ticks = Array.from({length: high - low + 1}, (_, i) => Number(`1e${low + i}`));
  /** @param {number} value */
  const at = (value) => first + (last - first) * (Math.log10(value) - low) / (high - low);
  return {ticks, at, least: 10 ** low, most: 10 ** high};
}

/** @param {Launch} launch */
function rooflineOf(launch) {
  const {chip, cores} = launch;
  const work = sum(cores.map((core) => core.busy[Lane.compute]));
  if (!work || !launch.bytes) return [note('A roofline needs both vector computation and global memory, and this launch lacks one.')];
  const [intensity, rate] = [work / launch.bytes, work / launch.cycles];
  const [peak, usedPeak] = [chip.cores * chip.ports, cores.length * chip.ports];
  const x = logAxis([intensity, peak / chip.memoryRate, usedPeak / chip.l2Rate], 56, 540);
  const y = logAxis([rate, peak, usedPeak], 220, 10);
  /** @param {number} left @param {number} top @param {string} text */
  const label = (left, top, text, anchor = 'middle', fill = 'var(--faint)') =>
    shape('text', {x: left, y: top, 'text-anchor': anchor, fill}, text);
  /** @param {number} bandwidth @param {number} height @param {string} stroke */
  const roof = (bandwidth, height, stroke, dashes = '') => {
    const start = Math.max(x.least, y.least / bandwidth);
    const corners = [[start, start * bandwidth], [height / bandwidth, height], [x.most, height]];
    const points = corners.map(([a, b]) => `${x.at(a)},${y.at(b)}`).join(' ');
    return shape('polyline', {points, stroke, fill: 'none', 'stroke-width': 1.5, 'stroke-dasharray': dashes});
  };
  const chart = shape('svg', {viewBox: '0 0 560 256', role: 'img'},
    ...x.ticks.map((tick) => shape('path', {d: `M${x.at(tick)} 10V220`, class: 'grid'})),
    ...y.ticks.map((tick) => shape('path', {d: `M56 ${y.at(tick)}H540`, class: 'grid'})),
    ...x.ticks.map((tick) => label(x.at(tick), 234, String(tick))),
    ...y.ticks.map((tick) => label(50, y.at(tick) + 4, String(tick), 'end')),
    label(298, 251, 'compute instructions for each byte of global memory'),
    shape('g', {transform: 'rotate(-90)'}, label(-115, 11, 'compute instructions a cycle')),
    roof(chip.l2Rate, peak, '#8a94a1', '4 3'),
    roof(chip.memoryRate, usedPeak, laneColours[Lane.mte2]),
    label(536, y.at(usedPeak) + 14, `${counted(cores.length, 'core')}, memory's read rate`, 'end', laneColours[Lane.mte2]),
    label(536, y.at(peak) - 5, `all ${counted(chip.cores, 'core')}, L2's rate`, 'end'),
    shape('circle', {cx: x.at(intensity), cy: y.at(rate), r: 5, fill: laneColours[Lane.compute]}));
  return [chart, note(`This launch: ${rate.toPrecision(3)} a cycle, and ${intensity.toPrecision(3)} a byte.`)];
}
