// The lanes of one core, above a strip for every core, on one axis that zooms and pans.
/* global byId, grouped, Lane, laneColours */
/* exported Timeline */

/** @typedef {{start: number, end: number, left: number, label: number, level: number}} Slice Drawn from `left`. */
/** @typedef {{name: string, row: Row, colour: string, top: number, height: number, slices: Slice[], levels: number}} Track */

const gutter = 72;
const axisHeight = 22;
const waitColour = '#d5dae1';
/** With more than this in view, a lane is drawn as a histogram. */
const mostSlicesDrawn = 3000;
const stripLanes = [Lane.mte2, Lane.vector, Lane.mte3];

/** @param {Row} row @param {boolean} stacked Whether a slice that overlaps goes on another level, or is cut. */
function slicesOf(row, stacked) {
  /** @type {Slice[]} */
  const slices = [];
  let covered = 0;
  for (let i = 0; i < row.slices.length; i += 3) {
    const [start, length, label] = row.slices.slice(i, i + 3);
    slices.push({start, end: start + length, left: stacked ? start : Math.max(start, covered), label, level: 0});
    if (length > 1) covered = Math.max(covered, start + length);
  }
  const ends = [0];
  for (const slice of stacked ? slices.sort((a, b) => a.start - b.start) : []) {
    const free = ends.findIndex((end) => end <= slice.start);
    slice.level = free < 0 ? ends.length : free;
    ends[slice.level] = slice.end;
  }
  return {slices, levels: ends.length};
}

class Timeline {
  /** @param {Activity} activity */
  constructor(activity) {
    this.activity = activity;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.chooser = /** @type {HTMLSelectElement} */ (byId('core'));
    /** @type {Track[]} */
    this.tracks = [];
    this.from = 0;
    this.span = activity.cycles;
    this.width = 1;
    this.stripsTop = 0;
    const cores = activity.cores.length;
    this.stripHeight = cores === 1 ? 0 : Math.max(4, Math.min(16, Math.floor(320 / cores)));
    activity.cores.forEach((_, core) => this.chooser.add(new Option(`core ${core}`)));
    this.listen();
    this.choose(Math.max(0, activity.cores.findIndex((rows) => rows[Lane.vector].slices.length > 0)));
  }

  listen() {
    const canvas = this.canvas;
    this.chooser.onchange = () => this.choose(this.chooser.selectedIndex);
    byId('zoom-in').onclick = () => this.zoom(0.5);
    byId('zoom-out').onclick = () => this.zoom(2);
    byId('zoom-all').onclick = () => this.show(0, Infinity);
    window.addEventListener('resize', () => this.draw());
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.from += event.deltaX / this.width * this.span;
      this.zoom(2 ** Math.max(-1, Math.min(1, event.deltaY / 200)), (event.offsetX - gutter) / this.width);
    };
    canvas.onkeydown = (event) => {
      if (['+', '=', '-'].includes(event.key)) this.zoom(event.key === '-' ? 2 : 0.5);
      if (event.key === 'ArrowLeft') this.show(this.from - this.span / 4, this.span);
      if (event.key === 'ArrowRight') this.show(this.from + this.span / 4, this.span);
    };
    let pressedAt = 0;
    let grabbed = 0;
    canvas.onpointerdown = (event) => {
      pressedAt = event.offsetX;
      grabbed = this.cycleAt(event.offsetX);
    };
    canvas.onpointermove = (event) => {
      if (event.buttons) this.show(this.from + grabbed - this.cycleAt(event.offsetX), this.span);
      else this.describe(event.offsetX, event.offsetY);
    };
    canvas.onclick = (event) => {
      const core = Math.floor((event.offsetY - this.stripsTop) / this.stripHeight);
      if (Math.abs(event.offsetX - pressedAt) < 3 && core >= 0 && core < this.activity.cores.length) this.choose(core);
    };
  }

  /** @param {number} core */
  choose(core) {
    this.chooser.selectedIndex = core;
    const {launches, lanes, cores} = this.activity;
    const rows = [launches, ...cores[core]];
    let top = axisHeight;
    this.tracks = ['launch', ...lanes].map((name, i) => {
      const stacked = i - 1 > Lane.vector;
      const height = stacked ? 44 : 18;
      top += height + 4;
      const colour = laneColours[i - 1] || '#566173';
      return {name, row: rows[i], colour, top: top - height - 4, height, ...slicesOf(rows[i], stacked)};
    });
    this.stripsTop = top + 8;
    this.draw();
  }

  /** @param {number} x */
  cycleAt(x) { return this.from + (x - gutter) / this.width * this.span; }
  /** @param {number} cycle */
  xOf(cycle) { return gutter + Math.max(0, Math.min(1, (cycle - this.from) / this.span)) * this.width; }
  /** @param {number} span */
  limited(span) { return Math.min(this.activity.cycles, Math.max(16, span)); }

  /** @param {number} factor @param {number} fixed The share of the width that stays in place. */
  zoom(factor, fixed = 0.5) {
    const span = this.limited(this.span * factor);
    this.show(this.from + (this.span - span) * fixed, span);
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    this.span = this.limited(span);
    this.from = Math.max(0, Math.min(this.activity.cycles - this.span, from));
    this.draw();
  }

  /** @param {number} x @param {number} y */
  describe(x, y) {
    const track = this.tracks.find(({top, height}) => y >= top && y < top + height);
    if (!track) return;
    const cycle = this.cycleAt(x);
    const level = Math.floor((y - track.top) / track.height * track.levels);
    const here = track.slices.filter((slice) => slice.level === level && slice.start <= cycle && cycle < slice.end);
    const texts = here.map(({start, end, label}) =>
      `${this.activity.labels[label].slice(0, 2).join(' ')}, cycles ${grouped(start)} to ${grouped(end)}`);
    byId('pointed').textContent = `${track.name}: ${texts.join('; ') || `cycle ${grouped(cycle)}`}`;
  }

  draw() {
    const {canvas, context} = this;
    const height = this.stripsTop + this.stripHeight * this.activity.cores.length + 8;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.width = Math.max(1, canvas.clientWidth - gutter);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = '11px system-ui, sans-serif';
    context.textBaseline = 'middle';
    this.tracks.forEach((track) => this.drawTrack(track));
    this.drawAxis();
    if (this.stripHeight) this.drawStrips();
    byId('range').textContent = `cycles ${grouped(this.from)} to ${grouped(this.from + this.span)}`;
  }

  /** @param {string} text @param {number} x @param {number} y */
  write(text, x, y, colour = '#66717f') {
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y);
  }

  drawAxis() {
    const least = Math.max(1, this.span / this.width * 90);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
    for (let cycle = Math.ceil(this.from / step) * step; cycle < this.from + this.span; cycle += step) {
      const x = this.xOf(cycle);
      if (x + this.context.measureText(grouped(cycle)).width < gutter + this.width) this.write(grouped(cycle), x + 3, 10);
      this.context.fillRect(x, 4, 1, 14);
    }
  }

  /** @param {Track} track */
  drawTrack({name, row, colour, top, height, slices, levels}) {
    const {context, activity} = this;
    const to = this.from + this.span;
    this.write(name, 0, top + height / 2);
    context.fillStyle = '#f6f8fa';
    context.fillRect(gutter, top, this.width, height);
    const visible = slices.filter((slice) => slice.end > this.from && slice.start < to);
    // Slices of a few cycles say less than the histogram until they are wider than a pixel.
    const legible = visible.length <= mostSlicesDrawn && (levels === 1 || this.span < 4 * this.width);
    const gaps = legible ? [[0, row.from], [row.until, to]] : [[0, to]];
    for (const [start, end] of gaps) {
      this.drawBins(row.idle, waitColour, top + height, -height, start, end);
      this.drawBins(row.busy, colour, top, height, start, end);
    }
    if (!legible) return;
    const thickness = height / levels;
    for (const slice of visible) {
      const [text, , idle] = activity.labels[slice.label];
      const x = this.xOf(slice.left);
      const width = Math.max(0, this.xOf(slice.end) - x);
      const y = top + slice.level * thickness;
      context.fillStyle = idle ? waitColour : colour;
      context.fillRect(x, y, width > 3 ? width - 1 : width, thickness > 2.5 ? thickness - 1 : thickness);
      if (thickness >= 10 && width > 20 && width > context.measureText(text).width + 8)
        this.write(text, x + 4, y + thickness / 2, idle ? '#566173' : '#fff');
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
      this.context.fillStyle = '#e08a1e';
      if (core === this.chooser.selectedIndex) this.context.fillRect(gutter - 8, top, 5, thickness * stripLanes.length);
      stripLanes.forEach((lane, i) => this.drawBins(rows[lane].busy, laneColours[lane], top + i * thickness, thickness));
    });
  }
}
