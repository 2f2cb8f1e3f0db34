// What html_report.cpp, activity.cpp and launch_summary.cpp put in the page. Times are in cycles.
/* exported report */

/**
 * @typedef {object} Row One lane of one core.
 * @property {string} busy A letter for each bin, from `a` for empty to `z` for full.
 * @property {string} idle The same, for waiting.
 * @property {number[]} slices The start, length and label of each slice between `from` and `until`.
 * @property {number} from
 * @property {number} until
 *
 * @typedef {object} Activity
 * @property {number} cycles
 * @property {number} binCycles
 * @property {string[]} lanes
 * @property {[string, string, boolean][]} labels Name, detail and whether the pipe is idle.
 * @property {(Row[])[]} cores
 * @property {Row} launches
 *
 * @typedef {{line: number, lane: number, code: string, runs: number, cycles: number, causes: number[],
 *   spillCycles: number, estimatedCycles: number, calls: {cycles: number, text: string}[]}} Line
 * @typedef {{name: string, lines: Line[], text: [number, string][]}} SourceFile
 * @typedef {{place: string, cycles: number, causes: number[], registers: number, masks: number,
 *   spills: number, reloads: number}} VectorFunction
 * @typedef {{name: string, cores: number, ports: number, registers: number, masks: number,
 *   memoryRate: number, l2Rate: number}} Chip Rates are in bytes a cycle.
 *
 * @typedef {object} Launch
 * @property {string} sentence
 * @property {string} estimate
 * @property {string} tiling
 * @property {string} hotFile
 * @property {number} hotLine
 * @property {number} cycles
 * @property {number} microseconds
 * @property {number} instructions
 * @property {number} bytes
 * @property {number} ubPeak
 * @property {number} assumedShare
 * @property {Record<string, number>} counters
 * @property {SourceFile[]} files
 * @property {number} linesDropped
 * @property {VectorFunction[]} functions
 * @property {number} functionsDropped
 * @property {{end: number, busy: number[]}[]} cores Busy cycles by lane; inside functions, instructions.
 * @property {Chip} chip
 *
 * @typedef {{name: string, launches: number, cycles: number, longest: Launch}} Kernel
 *
 * @typedef {object} RunReport
 * @property {number} launches
 * @property {string[]} causes
 * @property {Kernel[]} kernels
 * @property {Activity} activity
 * @property {boolean} complete
 * @property {{severity: string, text: string, count: number}[]} diagnostics
 * @property {number} diagnosticsDropped
 */

/** @type {RunReport} */
const report = JSON.parse(/** @type {HTMLElement} */ (document.getElementById('data')).textContent || '');
