// Fills the page.
/* global report, byId, element, note, table, bar, grouped, counted, percent, sum, Timeline */
/* global rooflineOf, sourceOf, registersOf, banksOf, balanceOf */

/** @param {Kernel} chosen */
function showKernels(chosen) {
  const {kernels, launches, activity} = report;
  const rows = kernels.map((kernel) => {
    const button = element('button', '', kernel.name);
    button.setAttribute('aria-pressed', String(kernel === chosen));
    button.onclick = () => showKernel(kernel);
    return [grouped(kernel.launches), grouped(kernel.cycles), bar([kernel.cycles / activity.cycles, '#566173']), button];
  });
  const missing = launches - sum(kernels.map((kernel) => kernel.launches));
  byId('kernels').replaceChildren(
    note('Choose one to see its longest launch. The timeline has all launches, end to end.' +
      (missing ? ` Left out of this table: ${counted(missing, 'launch')} of other kernels.` : '')),
    table(['#launches', '#cycles', '', '>'], rows));
}

/** @param {Kernel} kernel */
function showKernel(kernel) {
  const launch = kernel.longest;
  byId('title').textContent = kernel.name;
  document.title = `aivsim ${kernel.name}`;
  byId('sentence').textContent = launch.sentence;
  const time = launch.cycles ? `${counted(launch.cycles, 'cycle')} (${launch.microseconds.toFixed(3)} µs)` : 'Not timed';
  byId('facts').textContent = `${time} on ${launch.chip.name}, ${counted(launch.instructions, 'instruction')}, ` +
    `${counted(launch.bytes, 'byte')} of DMA. ` +
    `At its peak it uses ${counted(launch.ubPeak, 'byte')} of UB.` + (launch.estimate && ` ${launch.estimate}`) +
    (launch.assumedShare >= 0.1 ? ` About ${percent(launch.assumedShare, 1)} of it rests on assumed timings.` : '');
  byId('tiling').textContent = launch.tiling && `Tiling ${launch.tiling}`;
  showKernels(kernel);
  const sections = {source: sourceOf, registers: registersOf, banks: banksOf, roofline: rooflineOf, balance: balanceOf};
  for (const [id, contents] of Object.entries(sections))
    byId(id).replaceChildren(...(launch.cycles ? contents(launch) : [note('Not timed.')]));
  const hot = byId('source').querySelector('.hot');
  if (hot) byId('source').scrollTop += hot.getBoundingClientRect().top - byId('source').getBoundingClientRect().top - 160;
}

function showDiagnostics() {
  const {diagnostics, diagnosticsDropped} = report;
  byId('diagnostics').append(...diagnostics.map(({severity, text, count}) =>
    element('pre', severity, count > 1 ? text.replace(/$/m, ` (${counted(count, 'time')})`) : text)));
  if (diagnosticsDropped) byId('diagnostics').append(note(`Left out: ${grouped(diagnosticsDropped)} more.`));
  if (diagnostics.length) return;
  // With nothing to say, the section makes way for the timeline.
  byId('diagnostics').append(note('None.'));
  document.body.append(/** @type {HTMLElement} */ (byId('diagnostics').parentElement));
}

showDiagnostics();
byId('kernels-section').hidden = report.launches < 2;
byId('timed').hidden = report.activity.cores.length === 0;
if (report.kernels.length) showKernel(report.kernels[0]);
else byId('facts').textContent = 'No kernel was launched.';
if (report.activity.cores.length) new Timeline(report.activity);
if (!report.complete) {
  byId('dropped').textContent = 'Detail was dropped to keep this file small: where a lane has no single instructions, ' +
    `it shows how busy it was in steps of ${counted(report.activity.binCycles, 'cycle')}. ` +
    '--trace-cores and --trace-cycles choose the part that is kept.';
}
