// Fills the page of a comparison, from what writers.cpp puts in it.
/* global byId, element, note, button, table, grouped, reveal */

/**
 * @typedef {{name: string, before: number | null, after: number | null, causes: string, file: string, line: number,
 *   text: string}} Change
 * @typedef {{line: number, text: string, cycles: number | null, twin?: string} | null} Side `twin` is where it has moved.
 * @typedef {{before: string, after: string, hasText: boolean, rows: ([Side, Side] | null)[]}} FilePair Null is a gap.
 * @typedef {{path: string, bottleneck: string}} Version
 */

/** @type {{headline: string, caveats: string[], before: Version, after: Version, files: FilePair[], isCut: boolean,
 *          tables: {title: string, changes: Change[], dropped: number}[]}} */
const comparison = JSON.parse(byId('data').textContent || '');

/** @type {[Map<string, HTMLElement>, Map<string, HTMLElement>]} For each version, by `file:line`. */
const rowsByPlace = [new Map(), new Map()];

/** @param {number | null} before @param {number | null} after */
function difference(before, after) {
  const change = (after || 0) - (before || 0);
  return change ? element('b', change > 0 ? 'more' : 'less', (change > 0 ? '+' : '−') + grouped(Math.abs(change))) : '';
}

/** @param {[Side, Side]} sides @param {number} version @returns {Content[]} */
function cellsOf(sides, version) {
  const side = sides[version];
  if (!side) return ['', '', ''];
  const remark = side.twin ? element('span', 'note remark', `moved ${version ? 'from' : 'to'} ${side.twin}`) : '';
  return [side.cycles === null ? '' : grouped(side.cycles), String(side.line), element('span', '', side.text, remark)];
}

/** @param {FilePair} file */
function listingOf(file) {
  const shown = file.rows.flatMap((sides, i) => sides ? [{sides, isAfterGap: i > 0 && !file.rows[i - 1]}] : []);
  const listing = table(['#cycles', '#line', '>before', '#cycles', '#line', '>after', '#change'], shown.map(({sides}) => {
    const [before, after] = sides;
    const isMoved = sides.some((side) => side && side.twin);
    return [...cellsOf(sides, 0), ...cellsOf(sides, 1), isMoved ? '' : difference(before && before.cycles, after && after.cycles)];
  }));
  const [head, ...rows] = listing.rows;
  for (const column of [1, 4]) head.cells[column].classList.add('line');
  shown.forEach(({sides, isAfterGap}, i) => {
    const [before, after] = sides;
    const isSame = Boolean(before && after && before.text.trim() === after.text.trim());
    rows[i].classList.toggle('same', isSame);
    rows[i].classList.toggle('gap', isAfterGap);
    sides.forEach((side, version) => {
      if (!side) return;
      rowsByPlace[version].set(`${version ? file.after : file.before}:${side.line}`, rows[i]);
      const kind = side.twin ? ['moved'] : isSame ? [] : [version ? 'added' : 'removed'];
      for (const cell of [...rows[i].cells].slice(3 * version, 3 * version + 3)) cell.classList.add('filled', ...kind);
    });
  });
  const title = file.before === file.after ? file.after : `${file.before || 'nothing'} → ${file.after || 'nothing'}`;
  const fold = element('details', '', element('summary', '', element('b', '', title), file.hasText ? '' : ' (instructions stand in for its text)'), listing);
  fold.toggleAttribute('open', comparison.files.length === 1 || rows.some((row) => !row.classList.contains('same')));
  return fold;
}

/** @param {Change} change */
function nameOf({name, after, file, line}) {
  const row = rowsByPlace[after === null ? 0 : 1].get(`${file}:${line}`);
  return row ? button('link', name, () => reveal(row)) : name;
}

/** @param {{title: string, changes: Change[], dropped: number}} ranking */
function sectionOf({title, changes, dropped}) {
  const hasCode = title === 'line';
  const list = table(['#change', '#before', '#after', `~${title}`, title === 'cause' ? '?' : '?~mostly', ...hasCode ? ['?>'] : []], changes.map((change) =>
    [difference(change.before, change.after), change.before === null ? 'new' : grouped(change.before),
      change.after === null ? 'gone' : grouped(change.after),
      element('span', '', nameOf(change), element('span', 'narrow note', change.causes)), change.causes, ...hasCode ? [change.text.trim()] : []]));
  return element('section', '', element('h2', '', `By ${title}`),
    element('div', 'scrolled', changes.length ? list : note('No change.'), dropped ? note(`Left out: ${grouped(dropped)} smaller changes.`) : ''));
}

const {before, after} = comparison;
byId('title').textContent = `${before.path} → ${after.path}`;
byId('headline').textContent = comparison.headline;
byId('caveats').append(...comparison.caveats.map((caveat) => element('p', '', caveat)));
byId('versions').append(note(`Before: ${before.bottleneck}`), note(`After: ${after.bottleneck}`));
byId('source').append(...comparison.files.map(listingOf),
  note(`A launch's own cycles are elapsed time. All other figures are summed over cores.${comparison.isCut ? ' The source is too long to show whole.' : ''}`));
byId('tables').append(...comparison.tables.map(sectionOf));
