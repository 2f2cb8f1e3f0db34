// Fills the page.
/* global report, byId, element, note, button, table, bar, grouped, counted, percent, sum, recall, remember, Timeline */
/* global showSource, showLine, shortPlace, lineLink, withLinks, hottestOf, ubOf, rooflineOf, registersOf, banksOf, balanceOf */

/** @type {Kernel} */
let chosenKernel = report.kernels.find(({name}) => name === recall('kernel')) || report.kernels[0];
const kernelButtons = report.kernels.map((kernel) => button('', kernel.name, () => chooseKernel(kernel)));

function showKernels() {
  const {kernels, launches, cycles} = report;
  const rows = kernels.map((kernel, i) => [grouped(kernel.launches), grouped(kernel.cycles), bar([kernel.cycles / cycles, '#7d8aa0']),
    element('span', '', kernelButtons[i], kernel.shown.fault ? element('mark', '', 'faulted') : '')]);
  const missing = launches - sum(kernels.map((kernel) => kernel.launches));
  byId('kernels').append(table(['#launches', '#cycles', '?', '>choose one for its longest launch'], rows),
    missing ? note(`Left out: ${counted(missing, 'launch')} of other kernels.`) : '');
}

/** @param {Launch} launch */
function showHeadline({fault, isPartial, sentence, hotFile, hotLine}) {
  byId('sentence').classList.toggle('error', Boolean(fault));
  byId('partial').replaceChildren(...isPartial ?
    [element('b', '', 'The figures on this page are partial:'), ' the launch stopped there, so they are not what it would cost.'] : []);
  if (!fault) {
    byId('sentence').replaceChildren(...sentence ? withLinks(sentence, [[shortPlace(hotFile, hotLine), lineLink(hotFile, hotLine)]]) : []);
    return;
  }
  byId('sentence').replaceChildren(element('b', '', `Faulted (${fault.kind})`), ...fault.line ? [' at ', lineLink(fault.file, fault.line)] : [],
    `: ${fault.message}`, fault.others ? ` (and ${counted(fault.others, 'more error')})` : '');
}

/** @param {Launch} launch */
function factsOf(launch) {
  const time = !launch.isTimed ? 'Not timed' : launch.isPartial ? `${counted(launch.cycles, 'cycle')} until the fault` :
    `${counted(launch.cycles, 'cycle')} (${launch.microseconds.toFixed(3)} µs; ${launch.coreMicroseconds.toFixed(3)} µs on a core)`;
  return `${time} on ${launch.chip.name}, ${counted(launch.instructions, 'instruction')}, ` +
    `${counted(launch.bytes, 'byte')} to and from global memory. ` +
    `At its peak it uses ${counted(launch.ubPeak, 'byte')} of UB.` + (launch.estimate && ` ${launch.estimate}`) +
    (launch.assumedShare >= 0.1 ? ` About ${percent(launch.assumedShare, 1)} of it rests on assumed timings.` : '');
}

function showKernel() {
  const {name, shown: launch} = chosenKernel;
  byId('title').textContent = name;
  document.title = `aivsim ${name}`;
  kernelButtons.forEach((one, i) => one.setAttribute('aria-pressed', String(report.kernels[i] === chosenKernel)));
  for (const section of document.querySelectorAll('.timed')) section.toggleAttribute('hidden', !launch.cycles);
  showSource(launch);
  showHeadline(launch);
  byId('facts').textContent = factsOf(launch);
  byId('tiling').textContent = launch.tiling && `Tiling ${launch.tiling}`;
  byId('ub').replaceChildren(...ubOf(launch));
  if (!launch.cycles) return;
  const sections = {hottest: hottestOf, registers: registersOf, banks: banksOf, roofline: rooflineOf, balance: balanceOf};
  for (const [id, contents] of Object.entries(sections)) byId(id).replaceChildren(...contents(launch));
  new Timeline(chosenKernel, chooseKernel);
}

/** @param {Kernel} kernel */
function chooseKernel(kernel) {
  chosenKernel = kernel;
  remember('kernel', kernel.name);
  showKernel();
}

/**
 * A finding's line may be in another kernel than the chosen one.
 * @param {[string, number]} place @returns {[string, Content]}
 */
function findingLink([file, line]) {
  /** @param {Kernel} kernel */
  const hasIt = (kernel) => kernel.shown.files.some(({name, marks, lines}) => name === file && [...marks, ...lines].some((one) => one.line === line));
  const text = `${file}:${line}`;
  const owner = report.kernels.find(hasIt);
  return [text, !owner ? text : button('link', text, () => {
    if (!hasIt(chosenKernel)) chooseKernel(owner);
    showLine(file, line);
  })];
}

function showDiagnostics() {
  const {diagnostics, diagnosticsDropped} = report;
  byId('diagnostics').append(...diagnostics.map(({severity, text, count, places}) =>
    element('pre', severity, ...withLinks(count > 1 ? text.replace(/$/m, ` (${counted(count, 'time')})`) : text, places.map(findingLink)))));
  if (diagnosticsDropped) byId('diagnostics').append(note(`Left out: ${grouped(diagnosticsDropped)} more.`));
  if (diagnostics.length) return;
  // With nothing to say, the section makes way for the timeline.
  byId('diagnostics').append(note('None.'));
  document.body.append(/** @type {HTMLElement} */ (byId('diagnostics').parentElement));
}

showDiagnostics();
showKernels();
byId('kernels-section').hidden = report.launches < 2;
byId('launch').hidden = !chosenKernel;
if (chosenKernel) showKernel();
else byId('facts').textContent = 'No kernel was launched.';
