// What html_report.cpp, activity.cpp and launch_summary.cpp put in the page. Times are in cycles.
/* exported report, Lane, laneColours */

/**
 * @typedef {[string, string, number[], number, number]} PackedRow As in Row.
 * @typedef {{cycles: number, binCycles: number, cores: PackedRow[][], launches: PackedRow}} PackedActivity
 * @typedef {[string, string, string, number, boolean]} Label Name, subject, file, line, and whether the pipe is idle.
 *
 * @typedef {{line: number, lane: number, code: string, runs: number, cycles: number, causes: number[],
 *   spillCycles: number, estimatedCycles: number, calls: {cycles: number, text: string}[]}} Line
 * @typedef {{line: number, severity: string, kind: string}} Mark
 * @typedef {{name: string, isLibrary: boolean, lines: Line[], marks: Mark[], text: [number, string][],
 *   absence: string}} SourceFile `absence` says why it has no text.
 * @typedef {{file: string, line: number, isSimt: boolean, cycles: number, causes: number[], registers: number,
 *   masks: number, spills: number, reloads: number}} VectorFunction
 * @typedef {{name: string, file: string, line: number, address: number, bytes: number, usedBytes: number,
 *   isDeclared: boolean, lifetime: [number, number] | null}} Region
 * @typedef {{name: string, cores: number, ubBytes: number, ports: number, registers: number, masks: number,
 *   memoryRate: number, l2Rate: number}} Chip Rates are in bytes a cycle.
 *
 * @typedef {object} Launch
 * @property {string} sentence
 * @property {{kind: string, message: string, file: string, line: number, others: number} | null} fault
 * @property {boolean} isPartial
 * @property {boolean} isTimed
 * @property {string} estimate
 * @property {string} tiling
 * @property {string} hotFile
 * @property {number} hotLine
 * @property {number} cycles
 * @property {number} microseconds
 * @property {number} coreMicroseconds
 * @property {number} instructions
 * @property {number} bytes
 * @property {number} ubPeak
 * @property {number} assumedShare
 * @property {Record<string, number>} counters
 * @property {{block: number | null, sentence: string, peakCycle: number, regions: Region[], dropped: number}} ub
 * @property {SourceFile[]} files
 * @property {number} linesDropped
 * @property {VectorFunction[]} functions
 * @property {number} functionsDropped
 * @property {{end: number, busy: number[]}[]} cores Busy cycles by lane; inside functions, instructions.
 * @property {Chip} chip
 *
 * @typedef {{name: string, launches: number, cycles: number, start: number, shown: Launch,
 *   activity: PackedActivity}} Kernel The last three are of one launch, which begins at `start` in the run.
 *
 * @typedef {object} RunReport
 * @property {number} launches
 * @property {number} cycles
 * @property {string[]} causes
 * @property {string[]} lanes
 * @property {Label[]} labels
 * @property {Kernel[]} kernels
 * @property {PackedActivity | null} run All launches end to end, if there are several.
 * @property {number} firstCycle Of --trace-cycles.
 * @property {{severity: string, text: string, count: number, places: [string, number][]}[]} diagnostics
 * @property {number} diagnosticsDropped
 */

/** @type {RunReport} */
const report = JSON.parse(/** @type {HTMLElement} */ (document.getElementById('data')).textContent || '');

const Lane = {scalar: 0, mte2: 1, mte3: 2, vector: 3, load: 4, compute: 5, store: 6};
const laneColours = ['#7d8aa0', '#3f83d1', '#9b6ad0', '#2e9e6f', '#4fb0c6', '#e08a1e', '#d0669b'];
