// Fills the study's page, and redraws it when a choice changes.
/* global byId, element, note, table, grouped, counted, study, rowsOf, held, ANY, fastest, varies, valuesText,
   microseconds, curvesOf, colourOf, mostCurves, heatMapOf */

const mostListed = 1000;

/** @param {string} id */
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));
/** @param {HTMLSelectElement} select @param {[number, string][]} choices @param {number} chosen */
function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, String(value), false, value === chosen)));
}
/** @param {Row[]} rows @param {Row} row */
const speedupText = (rows, row) => `${((rows.find((other) => other.cycles) || row).time / row.time).toFixed(2)}×`;

const filled = rowsOf.flatMap((rows, group) => rows.length ? group : []);
const chosenGroup = () => Number(selectById('group').value);

function showBest() {
  byId('best').replaceChildren(table(['problem', 'fastest point', '#time', '#over the first', 'bound by'],
      filled.slice(0, mostListed).map((group) => {
        const row = fastest(rowsOf[group]);
        if (!row || !row.cycles) return [study.groups[group], 'no point ran well', '', '', ''];
        return [study.groups[group], valuesText(row), microseconds(row), speedupText(rowsOf[group], row), `${row.what} at ${row.where}`];
      })));
}

function showCurves() {
  const first = Math.floor(filled.indexOf(chosenGroup()) / mostCurves) * mostCurves;
  const groups = filled.slice(first, first + mostCurves);
  const charts = study.keys.flatMap((_, key) => curvesOf(key, groups));
  byId('curves').replaceChildren(...charts.length ? charts : [note('No problem has two points to compare.')]);
  byId('legend').replaceChildren(...groups.map((group) => {
    const dot = element('i', '');
    dot.style.background = colourOf(group);
    return element('span', '', dot, study.groups[group]);
  }), groups.length < filled.length ? 'Choose another problem below to see its neighbours.' : '');
}

function showHeat() {
  const [across, down] = ['heat-x', 'heat-y'].map((id) => Number(selectById(id).value));
  if (byId('heat-section').hidden) return;
  byId('heat').replaceChildren(across === down ? note('Choose two different keys.') : heatMapOf(chosenGroup(), across, down));
}

function showGroup() {
  const rows = rowsOf[chosenGroup()];
  const keys = study.keys.flatMap((_, key) => varies(rows, key) ? key : []);
  byId('heat-section').hidden = keys.length < 2;
  ['heat-y', 'heat-x'].forEach((id, i) => offer(selectById(id), keys.map((key) => [key, study.keys[key].name]), keys[i]));
  const listed = rows.slice(0, mostListed);
  const list = table([...keys.map((key) => `#${study.keys[key].name}`), '#cycles', '#time', '#over the first', 'bound by', '>where'],
      listed.map((row) => [...keys.map((key) => study.keys[key].values[row.steps[key]]),
        ...row.cycles ? [grouped(row.cycles), microseconds(row), speedupText(rows, row)] : ['', '', ''], row.what, row.where]));
  const best = fastest(rows);
  listed.forEach((row, i) => list.rows[i + 1].className = !row.cycles ? 'failed' : row === best ? 'hot' : '');
  byId('points').replaceChildren(list, listed.length < rows.length ? note('The other points are in results.csv.') : '');
  showCurves();
  showHeat();
}

function offerHolds() {
  study.keys.forEach((key, i) => {
    if (!rowsOf.some((rows) => varies(rows, i))) return;
    const select = document.createElement('select');
    offer(select, [[ANY, 'the fastest'], ...key.values.entries()], held[i]);
    select.onchange = () => {
      held[i] = Number(select.value);
      showCurves();
      showHeat();
    };
    byId('held').append(element('label', '', `${key.name} `, select));
  });
}

byId('title').textContent = study.title;
byId('facts').textContent = `${counted(study.points, 'point')} on ${study.base}, by build ${study.build.slice(0, 16)}.` +
  (study.rows.length < study.points ? ` This page has ${grouped(study.rows.length)} of them.` : '');
if (filled.length) {
  offer(selectById('group'), filled.map((group) => [group, study.groups[group]]), filled[0]);
  selectById('group').onchange = showGroup;
  selectById('heat-x').onchange = selectById('heat-y').onchange = showHeat;
  showBest();
  offerHolds();
  showGroup();
}
