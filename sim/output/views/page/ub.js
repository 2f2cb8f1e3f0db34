// The map of UB: a box for each buffer, as tall as its bytes and as long as its life.
/* global element, shape, note, table, grouped, counted, laneColours, lineLink */
/* exported ubOf */

/** @param {number} address */
const hex = (address) => `0x${address.toString(16)}`;

/** @param {Region[]} regions @param {Launch} launch */
function ubChart(regions, {cycles, ub}) {
  const top = Math.max(...regions.map(({address, bytes}) => address + bytes));
  /** @param {number} cycle */
  const x = (cycle) => 60 + 330 * Math.min(cycle / cycles, 1);
  /** @param {number} address */
  const y = (address) => 14 + 190 * address / top;
  const chart = shape('svg', {'viewBox': '0 0 400 228', 'role': 'img', 'aria-label': 'The buffers of UB over time'},
    shape('path', {d: `M${x(0)} ${y(0)}V${y(top)}H${x(cycles)}`, class: 'base', fill: 'none'}),
    ...[0, top / 2, top].map((address) => shape('text', {'x': 56, 'y': y(address) + 4, 'text-anchor': 'end'}, hex(Math.round(address)))),
    shape('text', {x: x(0), y: 220}, 'cycle 0'),
    shape('text', {'x': x(cycles), 'y': 220, 'text-anchor': 'end'}, grouped(cycles)));
  regions.forEach(({name, address, bytes, lifetime}, i) => {
    if (!lifetime) return;
    const box = {x: x(lifetime[0]), y: y(address), width: Math.max(2, x(lifetime[1]) - x(lifetime[0])), height: Math.max(2, y(bytes) - y(0))};
    chart.append(shape('rect', {...box, 'fill': laneColours[1 + i % 3], 'stroke-width': 0.5}, shape('title', {}, name || hex(address))));
    if (box.height > 11 && box.width > 7 * name.length) chart.append(shape('text', {x: box.x + 4, y: box.y + box.height / 2 + 4, class: 'name'}, name));
  });
  chart.append(shape('path', {'d': `M${x(ub.peakCycle)} 10V${y(top)}`, 'class': 'base', 'stroke-dasharray': '3 3'}),
    shape('text', {'x': x(ub.peakCycle), 'y': 9, 'text-anchor': 'middle'}, 'peak'));
  return chart;
}

/** @param {Launch} launch */
function ubOf(launch) {
  const {block, sentence, dropped} = launch.ub;
  const regions = [...launch.ub.regions].sort((a, b) => a.address - b.address);
  if (!regions.length) return [note(block === null ? 'No block ran on the chosen cores.' : `Block ${block} has no buffer.`)];
  const list = table(['~buffer', '#address', '#bytes', '?#used', '?#from cycle', '?#to cycle'], regions.map((region) => {
    const life = region.lifetime ? region.lifetime.map(grouped) : ['', ''];
    return [element('span', '', region.name && `${region.name} `, lineLink(region.file, region.line),
      element('span', 'narrow note', region.lifetime ? `cycles ${life.join(' to ')}` : '')),
    hex(region.address), grouped(region.bytes) + (region.isDeclared ? '' : '*'), grouped(region.usedBytes), ...life];
  }));
  const remarks = [`Block ${block}: ${sentence}. UB has ${counted(launch.chip.ubBytes, 'byte')}.`,
    regions.every(({isDeclared}) => isDeclared) ? '' : '* No size is declared, so this is as far as the block wrote.',
    dropped ? `Left out: ${counted(dropped, 'smaller buffer')}.` : ''];
  return [note(remarks.join(' ')), element('div', 'columns', element('div', 'scrolled', list),
    regions.some(({lifetime}) => lifetime) ? ubChart(regions, launch) : '')];
}
