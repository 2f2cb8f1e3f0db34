// The source with its cycles and findings, and the links into it.
/* global report, byId, element, note, button, swatch, table, bar, grouped, counted, percent, sum, reveal, laneColours */
/* exported showSource, showLine, shortPlace, lineLink, withLinks, hottestOf, cyclesFor */

/** @type {Record<string, [string, string]>} The colour and meaning of each cause. */
const causeStyles = {
  issuing: ['#2e9e6f', 'an instruction starts'],
  dependency: ['#e08a1e', 'waits for a result'],
  port: ['#b5651d', 'its unit is taken'],
  ub_port: ['#4fb0c6', 'UB\'s ports are taken'],
  bank_conflict: ['#cf3d3d', 'two accesses want one bank'],
  registers: ['#d0669b', 'no physical register is free'],
  queue: ['#9b6ad0', 'an instruction queue is full'],
  barrier: ['#66717f', 'waits at a barrier'],
  loop: ['#c2b13a', 'loop overhead'],
  launch: ['#a9b2be', 'the function starts or drains'],
  divergence: ['#8f4aa6', 'part of a warp waits'],
  cache_miss: ['#2f6fd0', 'waits for global memory'],
  uncoalesced: ['#a82a52', 'a warp needs many cache lines'],
  atomic: ['#7d8f23', 'atomic updates take turns'],
};
/** With more files than this, only the first of the user's, and those with errors, are open. */
const mostFilesOpen = 2;
const hottestShown = 4;

/** @type {Map<string, HTMLElement>} By `file:line`. */
const rowsByPlace = new Map();

/** @param {string} file @param {number} line */
const shortPlace = (file, line) => `${file.split('/').pop()}:${line}`;

/** @param {string} file @param {number} line */
function showLine(file, line) {
  const row = rowsByPlace.get(`${file}:${line}`);
  if (row) reveal(row);
}

/**
 * Plain text if the source that is shown lacks the line.
 * @param {string} file @param {number} line
 */
const lineLink = (file, line, text = shortPlace(file, line)) =>
  rowsByPlace.has(`${file}:${line}`) ? button('link', text, () => showLine(file, line)) : text;

/**
 * The text, with links where it names these, in this order.
 * @param {string} text @param {[string, Content][]} links
 */
function withLinks(text, links) {
  let rest = text;
  const parts = links.flatMap(([name, link]) => {
    const at = rest.indexOf(name);
    if (at < 0) return [];
    const before = rest.slice(0, at);
    rest = rest.slice(at + name.length);
    return [before, link];
  });
  return [...parts, rest];
}

/** @param {{causes: number[]}} cost @param {string} cause */
const cyclesFor = (cost, cause) => cost.causes[report.causes.indexOf(cause)];

/** @param {Line} line */
function causesOf(line) {
  const main = report.causes.filter((cause) => cyclesFor(line, cause) > 0.005 * line.cycles)
    .sort((a, b) => cyclesFor(line, b) - cyclesFor(line, a)).slice(0, 2);
  /** @param {string} name @param {number} cycles */
  const share = (name, cycles) => `${name} ${Math.round(100 * cycles / line.cycles)}%`;
  const texts = main.map((cause) => share(cause, cyclesFor(line, cause)));
  if (line.spillCycles) texts.push(share('spills', line.spillCycles));
  if (line.estimatedCycles) texts.push(share('estimated', line.estimatedCycles));
  return texts.join(', ');
}

/**
 * The code, and below it what a narrow window has no columns for.
 * @param {Line} line @param {Content[]} code
 */
const withCauses = (line, ...code) =>
  element('span', '', ...code, element('span', 'narrow note', [report.lanes[line.lane], causesOf(line)].filter(Boolean).join(': ')));

/**
 * A button that shows and hides the rows after its own.
 * @param {number} count
 */
function callsButton(count) {
  const made = button('calls', 'calls', () => {
    const open = made.getAttribute('aria-expanded') === 'false';
    made.setAttribute('aria-expanded', String(open));
    const row = /** @type {HTMLTableRowElement} */ (made.closest('tr'));
    const {rows} = /** @type {HTMLTableElement} */ (row.closest('table'));
    for (let i = 1; i <= count; i++) rows[row.rowIndex + i].hidden = !open;
  });
  made.setAttribute('aria-expanded', 'false');
  return made;
}

/** @param {Line} line @param {number} most The cycles that fill the bar. */
function costBar(line, most) {
  if (!sum(line.causes)) return bar([line.cycles / most, laneColours[line.lane]]);
  return bar(...line.causes.map((cycles, i) => /** @type {[number, string]} */ ([cycles / most, causeStyles[report.causes[i]][0]])));
}

/** @param {SourceFile} file @param {Launch} launch @param {number} most */
function listingOf(file, launch, most) {
  const text = new Map(file.text);
  const numbers = [...new Set([...text.keys(), ...[...file.lines, ...file.marks].map(({line}) => line)])].sort((a, b) => a - b);
  /** @type {{number?: number, classes: string[], cells: Content[]}[]} */
  const rows = [];
  numbers.forEach((number, i) => {
    const costs = file.lines.filter(({line}) => line === number);
    const found = new Map(file.marks.filter(({line}) => line === number).map(({kind, severity}) => [`${severity}: ${kind}`, severity]));
    const marks = [...found].map(([name, severity]) => element('mark', severity, name));
    const classes = [...found.values()].sort().slice(0, 1);
    if (i > 0 && numbers[i - 1] + 1 < number) classes.push('gap');
    if (!launch.fault && number === launch.hotLine && file.name === launch.hotFile) classes.push('hot');
    if (!costs.length) {
      rows.push({number, classes: [...classes, marks.length ? '' : 'context'],
        cells: ['', '', '', '', '', '', String(number), element('span', '', text.get(number) || '', ...marks)]});
    }
    // A pipe's instruction also takes the scalar unit a moment, which has a row of its own only if it matters.
    costs.filter((cost, rank) => rank === 0 || cost.cycles > most / 100).forEach((cost, rank) => {
      const code = rank === 0 ? withCauses(cost, text.get(number) || cost.code, ...marks) : withCauses(cost, cost.code);
      code.title = cost.code;
      rows.push({...rank === 0 ? {number, classes} : {classes: []},
        cells: [grouped(cost.cycles), costBar(cost, most), causesOf(cost), report.lanes[cost.lane], grouped(cost.runs),
          cost.calls.length ? callsButton(cost.calls.length) : '', String(number), code]});
      for (const call of cost.calls)
        rows.push({classes: ['call'], cells: [grouped(call.cycles), bar([call.cycles / most, '#a9b2be']), '', '', '', '', '', call.text]});
    });
  });
  const listing = table(['#cycles', '?', '?causes', '?lane', '?#runs', '', '#line', '>'], rows.map(({cells}) => cells));
  rows.forEach(({number, classes}, i) => {
    const row = Object.assign(listing.rows[i + 1], {className: classes.join(' '), hidden: classes.includes('call')});
    if (number !== undefined) rowsByPlace.set(`${file.name}:${number}`, row);
  });
  return listing;
}

/** @param {Launch} launch */
function legendOf({files}) {
  const lines = files.flatMap((file) => file.lines);
  const lanes = new Set(lines.filter((line) => line.cycles && !sum(line.causes)).map(({lane}) => lane));
  return [
    ...report.causes.filter((cause) => lines.some((line) => cyclesFor(line, cause)))
      .map((cause) => swatch(causeStyles[cause][0], element('b', '', cause), ` ${causeStyles[cause][1]} `)),
    ...[...lanes].sort().map((lane) => swatch(laneColours[lane], element('b', '', report.lanes[lane]), ' is busy ')),
  ];
}

/**
 * Call before making links.
 * @param {Launch} launch
 */
function showSource(launch) {
  rowsByPlace.clear();
  /** @param {SourceFile} file */
  const cyclesIn = (file) => sum(file.lines.map(({cycles}) => cycles));
  /** @param {SourceFile} file */
  const hasError = (file) => file.marks.some(({severity}) => severity === 'error');
  /** @param {SourceFile} file */
  const rank = (file) => hasError(file) ? 0 : file.isLibrary ? 3 : file.name === launch.hotFile ? 1 : 2;
  const files = launch.files.filter((file) => file.lines.length + file.marks.length + file.text.length)
    .sort((a, b) => rank(a) - rank(b) || cyclesIn(b) - cyclesIn(a));
  const most = Math.max(1, ...files.flatMap((file) => file.lines.map(({cycles}) => cycles)));
  const all = sum(files.map(cyclesIn));
  const folds = files.map((file, i) => {
    const remarks = [...all ? [`${percent(cyclesIn(file), all)} of the cycles`] : [], ...file.isLibrary ? ['a library'] : [],
      ...file.absence ? [`instructions stand in for its text, as ${file.absence}`] : []];
    const fold = element('details', '', element('summary', '', element('b', '', file.name), ' ', element('span', 'note', remarks.join('; '))),
      listingOf(file, launch, most));
    fold.toggleAttribute('open', i === 0 || hasError(file) || (files.length <= mostFilesOpen && !file.isLibrary));
    return fold;
  });
  const dropped = launch.linesDropped ? ` Left out: ${counted(launch.linesDropped, 'cheaper line')}.` : '';
  byId('legend').replaceChildren(...legendOf(launch));
  const box = byId('source');
  box.replaceChildren(...folds, note(launch.isTimed ? `Cycles are summed over cores.${dropped}` : 'Not timed.'));
  const first = box.querySelector('tr.error, tr.hot');
  if (first) box.scrollTop += first.getBoundingClientRect().top - box.getBoundingClientRect().top - 160;
}

/** @param {SourceFile} file @param {Line} line */
const textOf = (file, {line, code}) => (file.text.find(([number]) => number === line) || [])[1] || code;

/** @param {Launch} launch */
function hottestOf({files, cycles, cores}) {
  const lines = files.flatMap((file) => file.lines.map((line) => ({file, line}))).filter(({line}) => line.cycles)
    .sort((a, b) => b.line.cycles - a.line.cycles).slice(0, hottestShown);
  if (!lines.length) return [note('No line was timed.')];
  return [table(['~line', '#busy', '?', '?lane', '?causes', '>'], lines.map(({file, line}) =>
    [lineLink(file.name, line.line), percent(line.cycles, cycles * cores.length), costBar(line, cycles * cores.length),
      report.lanes[line.lane], causesOf(line), withCauses(line, textOf(file, line).trim())]))];
}
