// Uses a study's page as a reader would.
/* global byId, hostileName, textOf, expect */
/* exported cases */

/** @param {Element | undefined | null} select @param {string} text */
function choose(select, text) {
  const options = [.../** @type {HTMLSelectElement} */ (select).options];
  for (const option of options) option.selected = option.text === text;
  if (select) select.dispatchEvent(new Event('change'));
}

/** @param {string} selector */
const textsOf = (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent || '');

/** @type {Record<string, () => void>} */
const cases = {
  plotted() {
    expect(textOf('facts').startsWith('24 points on ascend950-64core'), 'the facts');
    expect(textOf('best').includes(hostileName) && textOf('legend').includes(hostileName), 'the name as text');
    const clocks = () => textsOf('[aria-label="Speed-up by chip.clock_mhz"] title');
    expect(clocks().length === 4 && /vector.ports=2 .*\n(1\.[89]\d|2\.00)×/.test(clocks()[1]), 'twice the clock, at the usual ports');
    expect(textsOf('[aria-label="Speed-up by vector.ports"] text').join().includes('1,2,3,vector.ports'), 'rising numbers');
    choose(byId('held').querySelector('select'), '3');
    expect(clocks()[1].includes('vector.ports=3'), 'the held key to move the curves');

    choose(byId('heat-x'), 'chip.clock_mhz');
    const cells = textsOf('#heat td');
    expect(cells.length === 6 && cells[0].startsWith('1.00×') && cells.every((cell) => /µs[a-z]+$/.test(cell)),
        'a heat map with a bottleneck in each cell');
    choose(byId('heat-x'), 'vector.ports');
    expect(textOf('heat').includes('two different keys'), 'no map of a key against itself');
    expect(textsOf('#points tr').length === 13 && textsOf('#points .hot').length === 1, 'each point, and the best');
    const tanh = textOf('points');
    choose(byId('group'), 'abs f32[16384]');
    expect(textOf('points') !== tanh, 'another problem');
  },
};
