// Fills the study's page, and redraws it when a choice changes.
/* global byId, element, note, swatch, table, bar, grouped, counted, recall, remember, study, rowsOf, held, heldText, hold, FASTEST, ALL,
   fastest, orderOf, axisName, valuesText, microseconds, times, curvesOf, colourOf, heatMapOf, showPoints */

const mostProblemsListed = 1000;
const mostCurves = 12;

/** @param {string} id */
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));
/** @param {HTMLSelectElement} select @param {[number, string][]} choices @param {number} chosen */
function offer(select, choices, chosen) {
  select.replaceChildren();
  for (const [value, text] of choices) select.add(new Option(text, String(value), false, value === chosen));
}

const {compare} = new Intl.Collator('en', {numeric: true});
const filled = rowsOf.flatMap((rows, group) => rows.length ? group : []).sort((a, b) => compare(study.groups[a].name, study.groups[b].name));
const chosenGroup = () => Number(selectById('group').value);
/** @type {Map<number, HTMLSelectElement>} By key. */
const holders = new Map();

function showBest() {
  byId('best').replaceChildren(table(['~problem', '~fastest point', '#time', '?#over the first', '?~bound by'],
    filled.slice(0, mostProblemsListed).map((group) => {
      const {name} = study.groups[group];
      const [first, row] = [rowsOf[group].find(({cycles}) => cycles), fastest(rowsOf[group])];
      if (!first || !row) return [name, 'no point ran well', '', '', ''];
      return [name, valuesText(row), microseconds(row.time), times(first.time / row.time), `${row.what} at ${row.where}`];
    })));
}

/** @param {Group} group */
function effectsOf({axes, effects}) {
  if (!axes.length) return [note('No key changes within this problem.')];
  if (!effects) return [note('This problem\'s effects are in results.json.')];
  if (!effects.keys.length) return [note('There are too few points to say.')];
  const most = Math.log(Math.max(1.1, ...effects.keys.map(({gain}) => gain.value)));
  const list = table(['~key', '#speed-up', '?', effects.exact ? '' : '95% interval', '~'], effects.keys.map(({key, matters, gain, slowest, fastest: best}) =>
    [key, times(gain.value), bar([Math.log(gain.value) / most, matters ? '#2e9e6f' : 'var(--wait)']),
      effects.exact ? '' : `${gain.low.toFixed(2)} to ${gain.high.toFixed(2)}`,
      matters ? `from ${slowest} to ${best}` : effects.exact ? 'under 1%' : 'no clear effect']));
  effects.keys.forEach(({matters}, i) => list.rows[i + 1].className = matters ? '' : 'unclear');
  return [list, note('Each is of the key\'s fastest value over its slowest, on average over the values of the other keys. ' +
    (effects.exact ? 'Every combination ran, so it is exact.' : `It is an estimate from ${counted(effects.points, 'point')}.`))];
}

function showCurves() {
  const first = Math.floor(filled.indexOf(chosenGroup()) / mostCurves) * mostCurves;
  const groups = filled.slice(first, first + mostCurves);
  const charts = curvesOf(groups);
  byId('curves').replaceChildren(...charts.length ? charts : [note('No problem has two points to compare.')]);
  byId('legend').replaceChildren(...groups.map((group) => swatch(colourOf(group), study.groups[group].name, ' ')),
    groups.length < filled.length ? 'Choose another problem above to see its neighbours.' : '');
}

function showHeat() {
  const [across, down] = ['heat-x', 'heat-y'].map((id) => Number(selectById(id).value));
  if (byId('heat-section').hidden) return;
  byId('heat').replaceChildren(...across === down ? [note('Choose two different keys.')] : heatMapOf(chosenGroup(), across, down));
}

function showHeld() {
  for (const [key, select] of holders) select.value = String(held[key]);
  showCurves();
  showHeat();
}

function showGroup() {
  const group = study.groups[chosenGroup()];
  const axes = [...group.axes].sort((a, b) => compare(axisName(a), axisName(b)));
  byId('heat-section').hidden = axes.length < 2;
  ['heat-y', 'heat-x'].forEach((id, i) => {
    const chosen = axes.find(([key]) => String(key) === recall(id)) || group.axes[i] || [];
    offer(selectById(id), axes.map((axis) => [axis[0], axisName(axis)]), chosen[0]);
  });
  for (const [key] of group.axes) hold(chosenGroup(), key, held[key]);
  byId('effects').replaceChildren(...effectsOf(group));
  showHeld();
  showPoints(chosenGroup());
}

function offerHolds() {
  const varied = new Set(filled.flatMap((group) => study.groups[group].axes.flat()));
  for (const key of [...varied].sort((a, b) => compare(study.keys[a].name, study.keys[b].name))) {
    const select = document.createElement('select');
    // The fastest points of a sample differ in every key.
    offer(select, [ALL, ...study.sampled ? [] : [FASTEST], ...orderOf(key)].map((step) => [step, heldText(key, step)]), held[key]);
    select.onchange = () => {
      hold(chosenGroup(), key, Number(select.value));
      for (const other of holders.keys()) remember(`hold.${other}`, heldText(other, held[other]));
      showHeld();
    };
    holders.set(key, select);
    byId('held').append(element('label', '', `${study.keys[key].name} `, select));
  }
}

/** @param {string} id @param {() => void} show */
function listenTo(id, show) {
  selectById(id).onchange = () => {
    remember(id, selectById(id).value);
    show();
  };
}

byId('title').textContent = study.title;
byId('facts').textContent = `${counted(study.points, 'point')}${study.sampled ? ', a sample,' : ''} on ${study.base}, by build ${study.build.slice(0, 16)}.` +
  (study.rows.length < study.points ? ` This page has ${grouped(study.rows.length)} of them.` : '');
if (filled.length) {
  offer(selectById('group'), filled.map((group) => [group, study.groups[group].name]), Number(recall('group') || filled[0]));
  listenTo('group', showGroup);
  listenTo('heat-x', showHeat);
  listenTo('heat-y', showHeat);
  showBest();
  offerHolds();
  showGroup();
}
