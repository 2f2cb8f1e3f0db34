// One problem's points, as a table that sorts and filters.
/* global byId, element, button, table, grouped, counted, study, rowsOf, fastest, orderOf, microseconds, times */
/* exported showPoints */

/**
 * @typedef {object} Column
 * @property {string} heading As for table().
 * @property {(row: Row) => string} text
 * @property {(row: Row) => number | string} rank
 * @property {string[]} [choices] What it can be filtered by.
 */

const pointsOnPage = 200;

/** @param {number} group @returns {Column[]} */
function columnsOf(group) {
  const rows = rowsOf[group];
  const first = rows.find(({cycles}) => cycles) || rows[0];
  /** @param {string} heading @param {(row: Row) => string} text @param {(row: Row) => number} rank @returns {Column} */
  const figure = (heading, text, rank) => ({heading, text: (row) => row.cycles ? text(row) : '', rank: (row) => row.cycles ? rank(row) : NaN});
  const keys = study.groups[group].axes.flat().map((key) => {
    const {name, values} = study.keys[key];
    const order = orderOf(key);
    const ranks = new Map(order.map((step, rank) => [step, rank]));
    return /** @type {Column} */ ({heading: `#${name}`, text: (row) => values[row.steps[key]], rank: (row) => Number(ranks.get(row.steps[key])),
      choices: order.map((step) => values[step])});
  });
  return [
    figure('#time', ({time}) => microseconds(time), ({time}) => time),
    figure('?#cycles', ({cycles}) => grouped(cycles), ({cycles}) => cycles),
    figure('#over the first', ({time}) => times(first.time / time), ({time}) => -time),
    {heading: 'bound by', text: ({what}) => what, rank: ({what}) => what, choices: [...new Set(rows.map(({what}) => what))].sort()},
    {heading: '~where', text: ({where}) => where, rank: ({where}) => where},
    ...keys,
  ];
}

/** @param {number} group */
function showPoints(group) {
  const columns = columnsOf(group);
  const headings = columns.map(({heading}) => heading);
  const list = table(headings, []);
  const head = list.rows[0];
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  const best = fastest(rowsOf[group]);
  const filters = columns.map(({choices}) => choices && document.createElement('select'));
  let [sorted, direction, start] = [0, 1, 0];

  const fill = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const {rank} = columns[sorted];
    const rows = rowsOf[group]
      .filter((row) => words.every((word) => `${row.what} ${row.where}`.toLowerCase().includes(word)) &&
        filters.every((filter, i) => !filter || !filter.selectedIndex || filter.value === columns[i].text(row)))
      // Those that have no figure come last either way.
      .sort((a, b) => Number(Number.isNaN(rank(a))) - Number(Number.isNaN(rank(b))) ||
        direction * (Number(rank(a) > rank(b)) - Number(rank(a) < rank(b))));
    const listed = rows.slice(start, start + pointsOnPage);
    const body = [...table(headings, listed.map((row) => columns.map(({text}) => text(row)))).rows].slice(1);
    listed.forEach((row, i) => body[i].className = !row.cycles ? 'failed' : row === best ? 'hot' : '');
    // The heading stays where it is, with the focus.
    while (list.rows.length > 1) list.deleteRow(-1);
    list.append(...body);
    [...head.cells].forEach((cell, i) => cell.setAttribute('aria-sort', i !== sorted ? 'none' : direction > 0 ? 'ascending' : 'descending'));
    byId('count').textContent = rows.length ? `${grouped(start + 1)} to ${grouped(start + listed.length)} of ${counted(rows.length, 'point')}` : 'no such points';
    byId('previous').toggleAttribute('disabled', start === 0);
    byId('next').toggleAttribute('disabled', start + pointsOnPage >= rows.length);
  };
  /** @param {number} row */
  const showFrom = (row) => {
    start = row;
    fill();
  };

  columns.forEach(({choices}, i) => {
    const title = head.cells[i].textContent || '';
    const breakable = element('span', '', ...title.split(/(?<=[._])/).flatMap((part) => [part, element('wbr', '')]));
    head.cells[i].replaceChildren(button('link', breakable, () => {
      [sorted, direction] = [i, i === sorted ? -direction : 1];
      showFrom(0);
    }));
    const filter = filters[i];
    if (!filter || !choices) return;
    for (const choice of ['any', ...choices]) filter.add(new Option(choice, choice));
    filter.setAttribute('aria-label', `Filter by ${title}`);
    filter.onchange = () => showFrom(0);
    head.cells[i].append(filter);
  });
  search.oninput = () => showFrom(0);
  byId('previous').onclick = () => showFrom(start - pointsOnPage);
  byId('next').onclick = () => showFrom(start + pointsOnPage);
  byId('points').replaceChildren(list);
  fill();
}
