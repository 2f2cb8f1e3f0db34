// The tables about one launch.
/* global report, element, note, table, bar, grouped, counted, percent, sum, Lane, laneColours, cyclesFor, lineLink */
/* exported registersOf, banksOf, balanceOf */

/** @param {Launch} launch */
function registersOf({functions, functionsDropped, chip}) {
  if (functions.every(({isSimt}) => isSimt))
    return [note(functions.length ? 'The registers of threads are not modelled.' : 'There is no vector function.')];
  const rows = functions.filter(({isSimt}) => !isSimt).map((f) => [lineLink(f.file, f.line),
    bar([f.registers / chip.registers, f.spills ? '#cf3d3d' : laneColours[Lane.vector]]),
    `${f.registers}/${chip.registers}`, `${f.masks}/${chip.masks}`, grouped(f.spills), grouped(f.reloads),
    percent(cyclesFor(f, 'registers'), f.cycles)]);
  const dropped = functionsDropped ? ` Left out: ${counted(functionsDropped, 'cheaper function')}.` : '';
  return [table(['~function', '?', '#vector', '#mask', '#spills', '#reloads', '#stalled'], rows),
    note(`Stalled is the share of a function's cycles in which it waits for a physical register.${dropped}`)];
}

/** @param {Launch} launch */
function banksOf({files, counters}) {
  const conflicts = files.flatMap((file) => file.lines.map((line) => ({file, line, cycles: cyclesFor(line, 'bank_conflict')})))
    .filter(({cycles}) => cycles > 0).sort((a, b) => b.cycles - a.cycles);
  const rows = conflicts.map(({file, line, cycles}) =>
    [lineLink(file.name, line.line), grouped(cycles), line.code]);
  /** @param {string} name @param {string} noun */
  const count = (name, noun) => counted(counters[`ub.${name}`] || 0, noun);
  return [rows.length ? table(['~line', '#cycles lost', '>'], rows) : element('p', '', 'No cycle is lost to a conflict.'),
    counters['ub.vector_reads'] || counters['ub.vector_writes'] ?
      note(`UB served ${count('vector_reads', 'vector read')} and ${count('vector_writes', 'write')}.`) : ''];
}

/** @param {Launch} launch */
function balanceOf({cores, cycles, chip}) {
  const lanes = [Lane.mte2, Lane.vector, Lane.mte3];
  const rows = cores.map(({end, busy}, core) => [String(core), bar([end / cycles, laneColours[Lane.scalar]]), grouped(end),
    ...lanes.map((lane) => percent(busy[lane], cycles))]);
  const mean = sum(cores.map(({end}) => end)) / cores.length;
  return [note(`${cores.length} of ${counted(chip.cores, 'core')} ran, on average for ${percent(mean, cycles)} of the launch.`),
    table(['#core', '', '#ends at', ...lanes.map((lane) => `#${report.lanes[lane]}`)], rows)];
}
