// Uses the report of a run as a reader would.
/* global byId, hostileName, textOf, expect */
/* exported cases */

function checkZoom() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
  const range = () => (textOf('range').match(/[\d,]+/g) || []).map((text) => Number(text.replace(/,/g, '')));
  const span = () => range()[1] - range()[0];
  const box = canvas.getBoundingClientRect();
  /** @param {string} type @param {number} x */
  const point = (type, x, buttons = 1, y = 0) =>
    canvas.dispatchEvent(new PointerEvent(type, {clientX: box.left + x, clientY: box.top + y, buttons}));
  const whole = span();
  const picture = canvas.toDataURL();
  expect(textOf('facts').startsWith(`${whole.toLocaleString('en-US')} cycles`), 'the whole launch at first');
  point('pointermove', 600, 0, 75);
  expect(/^MTE2: .*mte_gm_ub/.test(textOf('pointed')), 'a copy under the pointer');
  byId('zoom-in').click();
  expect(Math.abs(span() - whole / 2) <= 1 && canvas.toDataURL() !== picture, 'the button to zoom');
  canvas.dispatchEvent(new WheelEvent('wheel', {deltaY: -200, clientX: box.left + 600}));
  expect(Math.abs(span() - whole / 4) <= 1, 'the wheel to zoom');
  const [from] = range();
  point('pointerdown', 600);
  point('pointermove', 400);
  expect(range()[0] > from && Math.abs(span() - whole / 4) <= 1, 'a drag to pan');
  byId('zoom-all').click();
  expect(span() === whole, 'the whole launch again');
}

/** @type {Record<string, () => void>} */
const cases = {
  timed() {
    expect(textOf('sentence').startsWith('Bound by') && textOf('sentence').includes(hostileName), 'the bottleneck');
    expect(textOf('source').includes('// <' + '/script><img src=x><' + '!--'), 'the source as text');
    expect(document.querySelectorAll('#source .hot').length === 1, 'one hot line');
    expect(/\d+\/32/.test(textOf('registers')), 'register counts');
    expect(textOf('banks').includes('31,250 vector reads'), 'two reads for every 64 elements');
    expect(document.querySelector('#roofline circle'), 'a point on the roofline');
    expect(document.querySelectorAll('#balance tr').length === 5, 'a row for each core');
    expect(textOf('dropped').startsWith('Detail was dropped'), 'a word on dropped detail');
    checkZoom();
  },
  stacked() {
    const shown = () => [...document.querySelectorAll('#source .call')].filter((row) => row.clientHeight > 0);
    const button = /** @type {HTMLElement} */ (document.querySelector('#source .hot button'));
    expect(textOf('source').includes('estimated') && shown().length === 0, 'estimates, and no calls at first');
    button.click();
    expect(shown().length === 1 && shown()[0].previousElementSibling === button.closest('tr'), 'the calls of one line');
    expect((shown()[0].textContent || '').endsWith('in <img src=x>'), 'a call as text');
    button.click();
    expect(shown().length === 0, 'the calls to close');
  },
  raced() {
    expect(textOf('diagnostics').includes(hostileName) && textOf('diagnostics').includes('[race'), 'the race');
    expect(textOf('facts').startsWith('Not timed') && byId('timed').hidden, 'no timeline');
  },
};
