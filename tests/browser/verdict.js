// Appended to a page by `run`, with that page's cases. `run` reads the verdict from the root element.
/* global byId, cases */
/* exported hostileName, textOf, expect, runCase */

const hostileName = '<img src=x onerror=alert(1)>"&amp;.pto';

/** @param {string} id */
const textOf = (id) => byId(id).textContent || '';
/** @param {unknown} holds @param {string} what */
function expect(holds, what) {
  if (!holds) throw new Error(`expected ${what}`);
}

/** @param {string} name */
function runCase(name) {
  let verdict = 'passed';
  try {
    cases[name]();
    expect(!document.querySelector('img'), 'no element made from text');
  } catch (error) {
    verdict = String(error);
  }
  document.documentElement.dataset.verdict = verdict;
}
