// The tables about one launch.
/* global report, element, note, table, bar, grouped, counted, percent, sum, Lane, laneColours */
/* exported sourceOf, registersOf, banksOf, balanceOf */

/** By cause. */
const causeColours = ['#2e9e6f', '#e08a1e', '#b5651d', '#4fb0c6', '#cf3d3d', '#d0669b', '#9b6ad0', '#566173', '#c2b13a', '#a9b2be',
  '#7a3b8f', '#2f6fd0', '#8c1d40', '#6b7a1e'];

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
 * A button that shows and hides the rows after its own.
 * @param {number} count
 */
function callsButton(count) {
  const button = element('button', 'calls', 'calls');
  button.setAttribute('aria-expanded', 'false');
  button.onclick = () => {
    const open = button.getAttribute('aria-expanded') === 'false';
    button.setAttribute('aria-expanded', String(open));
    const row = /** @type {HTMLTableRowElement} */ (button.closest('tr'));
    const {rows} = /** @type {HTMLTableElement} */ (row.closest('table'));
    for (let i = 1; i <= count; i++) rows[row.rowIndex + i].hidden = !open;
  };
  return button;
}

/** @param {Line} line @param {number} most The cycles that fill the bar. */
function costBar(line, most) {
  if (!sum(line.causes)) return bar([line.cycles / most, laneColours[line.lane]]);
  return bar(...line.causes.map((cycles, cause) => /** @type {[number, string]} */ ([cycles / most, causeColours[cause]])));
}

/** @param {SourceFile} file @param {Launch} launch @param {number} most */
function listingOf(file, launch, most) {
  const text = new Map(file.text);
  const numbers = [...new Set([...text.keys(), ...file.lines.map(({line}) => line)])].sort((a, b) => a - b);
  /** @type {Content[][]} */
  const rows = [];
  /** @type {string[]} */
  const classes = [];
  numbers.forEach((number, i) => {
    const costs = file.lines.filter(({line}) => line === number);
    const gap = i > 0 && numbers[i - 1] + 1 < number ? ' gap' : '';
    if (!costs.length) {
      rows.push(['', '', '', '', '', '', String(number), text.get(number) || '']);
      classes.push('context' + gap);
    }
    // A pipe's instruction also takes the scalar unit a moment, which has a row of its own only if it matters.
    costs.filter((cost, rank) => rank === 0 || cost.cycles > most / 100).forEach((cost, rank) => {
      const code = element('span', '', (rank === 0 && text.get(number)) || cost.code);
      code.title = cost.code;
      rows.push([grouped(cost.cycles), costBar(cost, most), causesOf(cost), report.activity.lanes[cost.lane],
        grouped(cost.runs), cost.calls.length ? callsButton(cost.calls.length) : '', String(number), code]);
      classes.push(rank > 0 ? '' : (number === launch.hotLine && file.name === launch.hotFile ? 'hot' : '') + gap);
      for (const call of cost.calls) {
        rows.push([grouped(call.cycles), bar([call.cycles / most, '#a9b2be']), '', '', '', '', '', call.text]);
        classes.push('call');
      }
    });
  });
  const listing = table(['#cycles', '', 'causes', 'lane', '#runs', '', '#line', '>'], rows);
  classes.forEach((name, i) => Object.assign(listing.rows[i + 1], {className: name, hidden: name === 'call'}));
  return [element('p', 'file', file.name + (text.size ? '' : ' (not read: this is the disassembly)')), listing];
}

/** @param {Launch} launch */
function sourceOf(launch) {
  const most = Math.max(1, ...launch.files.map((file) => file.lines[0].cycles));
  const dropped = launch.linesDropped ? ` Left out: ${counted(launch.linesDropped, 'cheaper line')}.` : '';
  return [...launch.files.flatMap((file) => listingOf(file, launch, most)), note(`Cycles are summed over cores.${dropped}`)];
}

/** @param {Launch} launch */
function registersOf({functions, functionsDropped, chip}) {
  if (!functions.length) return [note('There is no vector function.')];
  const rows = functions.map((f) => [f.place,
    bar([f.registers / chip.registers, f.spills ? '#cf3d3d' : laneColours[Lane.vector]]),
    `${f.registers}/${chip.registers}`, `${f.masks}/${chip.masks}`, grouped(f.spills), grouped(f.reloads),
    percent(cyclesFor(f, 'registers'), f.cycles)]);
  const dropped = functionsDropped ? ` Left out: ${counted(functionsDropped, 'cheaper function')}.` : '';
  return [table(['function', '', '#vector', '#mask', '#spills', '#reloads', '#stalled'], rows),
    note(`Stalled is the share of a function's cycles in which it waits for a physical register.${dropped}`)];
}

/** @param {Launch} launch */
function banksOf({files, counters}) {
  const conflicts = files.flatMap((file) => file.lines.map((line) => ({file, line, cycles: cyclesFor(line, 'bank_conflict')})))
    .filter(({cycles}) => cycles > 0).sort((a, b) => b.cycles - a.cycles);
  const rows = conflicts.map(({file, line, cycles}) =>
    [`${file.name.split('/').pop()}:${line.line}`, grouped(cycles), line.code]);
  /** @param {string} name @param {string} noun */
  const count = (name, noun) => counted(counters[`ub.${name}`] || 0, noun);
  return [rows.length ? table(['line', '#cycles lost', '>'], rows) : element('p', '', 'No cycle is lost to a conflict.'),
    note(`UB served ${count('vector_reads', 'vector read')} and ${count('vector_writes', 'write')}.`)];
}

/** @param {Launch} launch */
function balanceOf({cores, cycles, chip}) {
  const lanes = [Lane.mte2, Lane.vector, Lane.mte3];
  const rows = cores.map(({end, busy}, core) => [String(core), bar([end / cycles, laneColours[Lane.scalar]]), grouped(end),
    ...lanes.map((lane) => percent(busy[lane], cycles))]);
  const mean = sum(cores.map(({end}) => end)) / cores.length;
  return [note(`${cores.length} of ${counted(chip.cores, 'core')} ran, on average for ${percent(mean, cycles)} of the launch.`),
    table(['#core', '', '#ends at', ...lanes.map((lane) => `#${report.activity.lanes[lane]}`)], rows)];
}
