// One problem's speed over two keys, with the bottleneck in each cell.
/* global element, study, slice, fastest, orderOf, valuesText, microseconds */
/* exported heatMapOf */

const mostHeatSteps = 60;

/** @param {number} group @param {number} across @param {number} down */
function heatMapOf(group, across, down) {
  const rows = slice(group, [across, down]);
  /** @type {Map<string, Row>} */
  const cells = new Map();
  for (const row of rows) {
    const place = `${row.steps[across]} ${row.steps[down]}`;
    cells.set(place, fastest([cells.get(place) || row, row]) || row);
  }
  const times = [...cells.values()].filter((row) => row.cycles).map((row) => row.time);
  const [least, most] = [times.reduce((a, b) => Math.min(a, b), Infinity), times.reduce((a, b) => Math.max(a, b), 0)];

  /** @param {Row | undefined} row */
  const cellOf = (row) => {
    if (!row) return element('td', '');
    const cell = row.cycles ?
      element('td', '', element('b', '', `${(most / row.time).toFixed(2)}×`), microseconds(row), element('br', ''), row.what) :
      element('td', '', row.what);
    // Differences of a few percent stay pale.
    const heat = Math.log(most / row.time) / Math.max(Math.log(most / least), 0.2);
    cell.style.background = row.cycles ? `hsl(155, 50%, ${96 - 42 * heat}%)` : '#fdeeee';
    cell.title = `${valuesText(row)}\n${row.where}`;
    return cell;
  };
  const [xs, ys] = [across, down].map((key) => {
    const present = new Set(rows.map((row) => row.steps[key]));
    const steps = orderOf(study.keys[key]).filter((step) => present.has(step));
    return steps.filter((_, i) => i % Math.ceil(steps.length / mostHeatSteps) === 0);
  });
  return element('table', '',
      element('tr', '', element('th', ''), ...xs.map((x) => element('th', '', study.keys[across].values[x]))),
      ...ys.map((y) => element('tr', '', element('th', '', study.keys[down].values[y]),
          ...xs.map((x) => cellOf(cells.get(`${x} ${y}`))))));
}
