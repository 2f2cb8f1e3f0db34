// Draws the lanes of one core, above a strip for every core, on one axis.
/* global report, grouped, Lane, laneColours */
/* exported Lanes */

/**
 * @typedef {object} Row One lane of one core.
 * @property {string} busy A letter for each bin, from `a` for empty to `z` for full.
 * @property {string} idle The same, for waiting.
 * @property {number} from
 * @property {number} until The row has all its slices between these two cycles.
 *
 * @typedef {{start: number, end: number, label: Label, level: number}} Slice
 * @typedef {Row & {name: string, lane: number, top: number, height: number, slices: Slice[], levels: number}} Track
 *   The lane of launches is -1.
 */

const axisHeight = 22;
/** With more than this in view, a lane is drawn as a histogram. */
const mostSlicesDrawn = 3000;
const stripLanes = [Lane.mte2, Lane.vector, Lane.mte3];

/**
 * Slices that overlap go on different levels.
 * @param {PackedRow} row
 */
function unpacked([busy, idle, numbers, from, until]) {
  /** @type {Slice[]} */
  const slices = [];
  for (let i = 0; i < numbers.length; i += 3)
    slices.push({start: numbers[i], end: numbers[i] + numbers[i + 1], label: report.labels[numbers[i + 2]], level: 0});
  const ends = [0];
  for (const slice of slices.sort((a, b) => a.start - b.start)) {
    const free = ends.findIndex((end) => end <= slice.start);
    slice.level = free < 0 ? ends.length : free;
    ends[slice.level] = slice.end;
  }
  return {busy, idle, from, until, slices, levels: ends.length};
}

class Lanes {
  /** @param {HTMLCanvasElement} canvas @param {PackedActivity} activity @param {number} core */
  constructor(canvas, activity, core) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.style = getComputedStyle(canvas);
    this.activity = activity;
    this.core = core;
    this.from = 0;
    this.span = activity.cycles;
    this.gutter = 64;
    this.width = 1;
    let top = axisHeight;
    /** @type {Track[]} */
    this.tracks = [activity.launches, ...activity.cores[core]].map((packed, i) => {
      const [row, lane] = [unpacked(packed), i - 1];
      const height = lane > Lane.vector ? 44 : Math.min(56, Math.max(20, 15 * row.levels));
      top += height + 4;
      return {...row, name: report.lanes[lane] || 'launch', lane, top: top - height - 4, height};
    });
    this.stripsTop = top + 8;
    const cores = activity.cores.length;
    this.stripHeight = cores === 1 ? 0 : Math.max(4, Math.min(16, Math.floor(320 / cores)));
  }

  /** @param {number} x */
  cycleAt(x) { return this.from + (x - this.gutter) / this.width * this.span; }
  /** @param {number} cycle */
  xOf(cycle) { return this.gutter + Math.max(0, Math.min(1, (cycle - this.from) / this.span)) * this.width; }

  /** @param {Track} track @param {Slice} slice */
  boxOf(track, slice) {
    const [x, height] = [this.xOf(slice.start), track.height / track.levels];
    return {x, y: track.top + slice.level * height, width: Math.max(1, this.xOf(slice.end) - x), height};
  }

  /** @param {Track} track */
  inView(track) { return track.slices.filter((slice) => slice.end > this.from && slice.start < this.from + this.span); }

  /** @param {string} name Of a colour in the style sheet. */
  colour(name) { return this.style.getPropertyValue(`--${name}`); }

  /** @param {{track: Track, slice: Slice} | null} chosen */
  draw(chosen) {
    const {canvas, context} = this;
    const height = this.stripsTop + this.stripHeight * this.activity.cores.length + 8;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.width = Math.max(1, canvas.clientWidth - this.gutter);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = '11px system-ui, sans-serif';
    context.textBaseline = 'middle';
    this.tracks.forEach((track) => this.drawTrack(track));
    this.drawAxis();
    if (this.stripHeight) this.drawStrips();
    if (!chosen || !this.inView(chosen.track).includes(chosen.slice)) return;
    const box = this.boxOf(chosen.track, chosen.slice);
    Object.assign(context, {strokeStyle: this.colour('ink'), lineWidth: 2});
    context.strokeRect(box.x, box.y, box.width, box.height);
  }

  /** @param {string} text @param {number} x @param {number} y */
  write(text, x, y, colour = this.colour('faint')) {
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y);
  }

  drawAxis() {
    const least = Math.max(1, this.span / this.width * 80);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
    this.context.fillStyle = this.colour('faint');
    for (let cycle = Math.ceil(this.from / step) * step; cycle < this.from + this.span; cycle += step) {
      const x = this.xOf(cycle);
      if (x + this.context.measureText(grouped(cycle)).width < this.gutter + this.width) this.write(grouped(cycle), x + 3, 10);
      this.context.fillRect(x, 4, 1, 14);
    }
  }

  /** @param {Track} track */
  drawTrack(track) {
    const {context} = this;
    const {top, height} = track;
    const [colour, waitColour] = [laneColours[track.lane] || '#566173', this.colour('wait')];
    const to = this.from + this.span;
    this.write(track.name, 0, top + height / 2);
    context.fillStyle = this.colour('panel');
    context.fillRect(this.gutter, top, this.width, height);
    const visible = this.inView(track);
    // Slices of a few cycles say less than the histogram until they are wider than a pixel.
    const legible = visible.length <= mostSlicesDrawn && (track.lane <= Lane.vector || this.span < 4 * this.width);
    for (const [start, end] of legible ? [[0, track.from], [track.until, to]] : [[0, to]]) {
      this.drawBins(track.idle, waitColour, top + height, -height, start, end);
      this.drawBins(track.busy, colour, top, height, start, end);
    }
    for (const slice of legible ? visible : []) {
      const [text, , , , idle] = slice.label;
      const box = this.boxOf(track, slice);
      context.fillStyle = idle ? waitColour : colour;
      context.fillRect(box.x, box.y, box.width > 3 ? box.width - 1 : box.width, box.height > 2.5 ? box.height - 1 : box.height);
      if (box.height >= 10 && box.width > 20 && box.width > context.measureText(text).width + 8)
        this.write(text, box.x + 4, box.y + box.height / 2, idle ? this.colour('ink') : '#fff');
    }
  }

  /**
   * A column for each pixel, as high as its bins are full. With a negative height, they hang.
   * @param {string} bins @param {string} colour @param {number} top @param {number} height
   */
  drawBins(bins, colour, top, height, from = 0, to = Infinity) {
    const {binCycles} = this.activity;
    this.context.fillStyle = colour;
    const right = this.xOf(Math.min(to, bins.length * binCycles));
    let left = Math.ceil(this.xOf(from));
    let filled = 0;
    for (let x = left; x < right + 1; ++x) {
      const first = Math.floor(this.cycleAt(x) / binCycles);
      const end = Math.max(first + 1, Math.floor(this.cycleAt(x + 1) / binCycles));
      let total = 0;
      for (let bin = first; x < right && bin < Math.min(end, bins.length); ++bin) total += bins.charCodeAt(bin) - 97;
      const next = height * total / 25 / (end - first);
      if (next === filled) continue;
      if (filled) this.context.fillRect(left, top + height - filled, x - left, filled);
      [left, filled] = [x, next];
    }
  }

  drawStrips() {
    const thickness = Math.floor(this.stripHeight / (stripLanes.length + 1));
    this.activity.cores.forEach((rows, core) => {
      const top = this.stripsTop + core * this.stripHeight;
      if (core % Math.ceil(13 / this.stripHeight) === 0) this.write(`core ${core}`, 0, top + 6);
      this.context.fillStyle = this.colour('accent');
      if (core === this.core) this.context.fillRect(this.gutter - 8, top, 5, thickness * stripLanes.length);
      stripLanes.forEach((lane, i) => this.drawBins(rows[lane][0], laneColours[lane], top + i * thickness, thickness));
    });
  }
}
