// Builds elements. Strings become text nodes, never markup.
/* exported byId, element, shape, note, button, swatch, table, bar, grouped, counted, percent, sum, recall, remember, reveal */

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

/** @param {string} className @param {Content} content @param {() => void} action */
function button(className, content, action) {
  const made = element('button', className, content);
  made.onclick = action;
  return made;
}

/** @param {string} colour @param {Content[]} contents */
function swatch(colour, ...contents) {
  const dot = element('i', '');
  dot.style.background = colour;
  return element('span', '', dot, ...contents);
}

/**
 * @param {string[]} headings Before one, `#` marks a column of numbers, `>` one of code, `~` one of prose, and `?` one
 *   that a narrow window leaves out.
 * @param {Content[][]} rows
 */
function table(headings, rows) {
  /** @type {Record<string, string>} */
  const meanings = {'#': 'number', '>': 'code', '~': 'prose', '?': 'wide'};
  const titles = headings.map((heading) => heading.replace(/^[#>~?]+/, ''));
  const classes = headings.map((heading, i) => [...heading.slice(0, heading.length - titles[i].length)].map((mark) => meanings[mark]).join(' '));
  const made = /** @type {HTMLTableElement} */ (element('table', '', element('tr', '', ...titles.map((title, i) => element('th', classes[i], title)))));
  for (const row of rows) made.append(element('tr', '', ...row.map((cell, i) => element('td', classes[i], cell))));
  return made;
}

/**
 * Opens what folds it away, scrolls to it and gives it the focus.
 * @param {HTMLElement} target
 */
function reveal(target) {
  const fold = target.closest('details');
  if (fold) fold.open = true;
  target.tabIndex = -1;
  target.scrollIntoView({block: 'center'});
  target.focus({preventScroll: true});
}

// The reader's choices are kept in the address, so that a reload or a link shows the same.
/** @param {string} name */
const recall = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
/** @param {string} name @param {string} value */
function remember(name, value) {
  const choices = new URLSearchParams(location.hash.slice(1));
  choices.set(name, value);
  // A notebook's frame has no address.
  if (location.protocol !== 'about:') history.replaceState(null, '', `#${choices}`);
}

/** @param {[number, string][]} parts The share of the width and the colour of each. */
function bar(...parts) {
  return element('div', 'bar', ...parts.filter(([share]) => share > 0).map(([share, colour]) => {
    const part = element('div', '');
    Object.assign(part.style, {width: `${100 * share}%`, background: colour});
    return part;
  }));
}
