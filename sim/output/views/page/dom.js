// Builds elements. Strings become text nodes, never markup.
/* exported byId, element, shape, note, table, bar, grouped, counted, percent, sum, Lane, laneColours */

const Lane = {scalar: 0, mte2: 1, mte3: 2, vector: 3, load: 4, compute: 5, store: 6};
const laneColours = ['#7d8aa0', '#3f83d1', '#9b6ad0', '#2e9e6f', '#4fb0c6', '#e08a1e', '#d0669b'];

/** @typedef {string | Node} Content */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} number */
const grouped = (number) => Math.round(number).toLocaleString('en-US');
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : noun.endsWith('h') ? 'es' : 's'}`;
/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {string} tag @param {string} className @param {Content[]} contents */
function element(tag, className, ...contents) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...contents);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(string | Node)[]} contents */
function shape(tag, attributes, ...contents) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...contents);
  return made;
}

/** @param {string} text */
const note = (text) => element('p', 'note', text);

/**
 * @param {string[]} headings `#` before one marks a column of numbers, and `>` one of code.
 * @param {Content[][]} rows
 */
function table(headings, rows) {
  const classes = headings.map((heading) => heading[0] === '#' ? 'number' : heading[0] === '>' ? 'code' : '');
  const head = headings.map((heading, i) => element('th', classes[i], heading.replace(/^[#>]/, '')));
  const body = rows.map((row) => element('tr', '', ...row.map((cell, i) => element('td', classes[i], cell))));
  return /** @type {HTMLTableElement} */ (element('table', '', element('tr', '', ...head), ...body));
}

/** @param {[number, string][]} parts The share of the width and the colour of each. */
function bar(...parts) {
  return element('div', 'bar', ...parts.filter(([share]) => share > 0).map(([share, colour]) => {
    const part = element('div', '');
    Object.assign(part.style, {width: `${100 * share}%`, background: colour});
    return part;
  }));
}
