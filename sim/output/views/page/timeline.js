// What the reader does with the timeline: zoom, pan, and choose a core or a bar.
/* global report, byId, button, element, grouped, counted, Lane, Lanes, lineLink, showLine */
/* exported Timeline */

/** @typedef {{track: Track, slice: Slice}} Bar */

/** In pixels: how far from a bar a finger may land, and how far it may slide in a tap. */
const reach = 8;
const fewestCycles = 16;

/** @param {PackedActivity} activity */
function coreWithMostDetail({cores}) {
  /** @param {number} lane */
  const firstWith = (lane) => cores.findIndex((rows) => rows[lane][2].length > 0);
  return [Lane.compute, Lane.vector, Lane.mte2, Lane.scalar].map(firstWith).find((core) => core >= 0) || 0;
}

class Timeline {
  /** @param {Kernel} kernel @param {(kernel: Kernel) => void} chooseKernel */
  constructor(kernel, chooseKernel) {
    this.kernel = kernel;
    this.chooseKernel = chooseKernel;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    this.chooser = /** @type {HTMLSelectElement} */ (byId('core'));
    /** @type {Bar | null} */
    this.chosen = null;
    /** @type {Lanes} */
    this.lanes = this.open(kernel.activity);
    this.listenToButtons();
    this.listenToPointer();
    this.canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key, event.shiftKey)) event.preventDefault();
    };
    window.onresize = Timeline.darkness.onchange = () => this.draw();
  }

  /** @param {PackedActivity} activity */
  open(activity, core = coreWithMostDetail(activity)) {
    this.chooser.replaceChildren(...activity.cores.map((_, number) => new Option(`core ${number}`, '', false, number === core)));
    byId('one-launch').setAttribute('aria-pressed', String(activity !== report.run));
    byId('all-launches').setAttribute('aria-pressed', String(activity === report.run));
    this.lanes = new Lanes(this.canvas, activity, core);
    byId('zoom-instructions').toggleAttribute('disabled', this.firstInstruction() === Infinity);
    this.choose(null);
    return this.lanes;
  }

  /** @param {number} core */
  openCore(core) {
    const {from, span} = this.lanes;
    this.open(this.lanes.activity, core);
    this.show(from, span);
  }

  listenToButtons() {
    const {run} = report;
    byId('one-launch').hidden = byId('all-launches').hidden = !run;
    byId('one-launch').onclick = () => this.open(this.kernel.activity);
    byId('all-launches').onclick = () => run && this.open(run);
    this.chooser.onchange = () => this.openCore(this.chooser.selectedIndex);
    byId('zoom-in').onclick = () => this.zoom(0.5);
    byId('zoom-out').onclick = () => this.zoom(2);
    byId('zoom-instructions').onclick = () => this.show(this.firstInstruction() - 4, this.lanes.width / 8);
    byId('zoom-all').onclick = () => this.show(0, Infinity);
  }

  listenToPointer() {
    const canvas = this.canvas;
    canvas.onwheel = (event) => {
      const {gutter, width, span, stripsTop} = this.lanes;
      // The strips can fill the window, which must still scroll.
      if (event.offsetY > stripsTop) return;
      event.preventDefault();
      this.lanes.from += event.deltaX / width * span;
      this.zoom(2 ** Math.max(-1, Math.min(1, event.deltaY / 200)), (event.offsetX - gutter) / width);
    };
    let pressedAt = 0;
    let grabbed = 0;
    canvas.onpointerdown = (event) => {
      pressedAt = event.offsetX;
      grabbed = this.lanes.cycleAt(event.offsetX);
    };
    canvas.onpointermove = (event) => {
      if (event.buttons) this.show(this.lanes.from + grabbed - this.lanes.cycleAt(event.offsetX), this.lanes.span);
      else this.describe(this.barAt(event.offsetX, event.offsetY) || this.chosen);
    };
    canvas.onpointerleave = () => this.describe(this.chosen);
    canvas.onclick = (event) => {
      if (Math.abs(event.offsetX - pressedAt) > reach) return;
      const {stripsTop, stripHeight, activity} = this.lanes;
      const core = Math.floor((event.offsetY - stripsTop) / stripHeight);
      if (core >= 0 && core < activity.cores.length) this.openCore(core);
      else this.choose(this.barAt(event.offsetX, event.offsetY));
    };
  }

  /**
   * Gives whether the key means anything.
   * @param {string} key @param {boolean} shifted
   */
  press(key, shifted) {
    const {from, span} = this.lanes;
    const sideways = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    const down = Number(key === 'ArrowDown') - Number(key === 'ArrowUp');
    if (['+', '=', '-'].includes(key)) this.zoom(key === '-' ? 2 : 0.5);
    else if (sideways && shifted) this.show(from + sideways * span / 4, span);
    else if (sideways || down) this.step(sideways, down);
    else if (key === 'Enter' && this.chosen) showLine(this.chosen.slice.label[2], this.chosen.slice.label[3]);
    else return false;
    return true;
  }

  /**
   * To the next bar of the lane, or the nearest of the next lane.
   * @param {number} sideways @param {number} down
   */
  step(sideways, down) {
    const {from, span} = this.lanes;
    const tracks = this.lanes.tracks.filter(({slices}) => slices.length);
    const track = this.chosen ? tracks[tracks.indexOf(this.chosen.track) + down] : tracks[0];
    if (!track) return;
    const cycle = this.chosen && this.chosen.track.lane >= 0 ? this.chosen.slice.start : from;
    const slice = this.chosen && sideways ? track.slices[track.slices.indexOf(this.chosen.slice) + sideways] :
      track.slices.reduce((best, other) => Math.abs(other.start - cycle) < Math.abs(best.start - cycle) ? other : best);
    if (!slice) return;
    if (slice.end <= from || slice.start >= from + span) this.show(slice.start - span / 4, span);
    this.choose({track, slice});
  }

  firstInstruction() {
    return Math.min(...this.lanes.tracks.filter(({lane, slices}) => lane > Lane.vector && slices.length).map(({slices}) => slices[0].start));
  }

  /** @param {number} x @param {number} y @returns {Bar | null} */
  barAt(x, y) {
    const track = this.lanes.tracks.find(({top, height}) => y >= top && y < top + height);
    if (!track) return null;
    let [nearest, least] = [/** @type {Slice | null} */ (null), reach];
    for (const slice of this.lanes.inView(track)) {
      const box = this.lanes.boxOf(track, slice);
      const distance = Math.hypot(Math.max(box.x - x, x - box.x - box.width, 0), Math.max(box.y - y, y - box.y - box.height + 1, 0));
      if (distance < least) [nearest, least] = [slice, distance];
    }
    return nearest && {track, slice: nearest};
  }

  /** @param {Bar | null} bar */
  choose(bar) {
    this.chosen = bar;
    this.describe(bar);
    this.draw();
  }

  /** @param {Bar | null} bar */
  describe(bar) {
    if (!bar) {
      byId('pointed').replaceChildren(element('span', 'note', 'Point at a bar, tap it or use the arrow keys to read it.'));
      return;
    }
    const {track, slice: {start, end, label: [name, subject, file, line]}} = bar;
    const other = report.kernels.find((kernel) => track.lane < 0 && kernel.name === name);
    byId('pointed').replaceChildren(`${track.name}: `,
      other && this.lanes.activity === report.run ? button('link', name, () => this.chooseKernel(other)) : element('b', '', name),
      `${subject && ` ${subject}`}, ${counted(end - start, 'cycle')} (${grouped(start)} to ${grouped(end)})`,
      ...line ? [' at ', lineLink(file, line)] : []);
  }

  /** @param {number} span */
  limited(span) { return Math.min(this.lanes.activity.cycles, Math.max(fewestCycles, span)); }

  /** @param {number} factor @param {number} fixed The share of the width that stays in place. */
  zoom(factor, fixed = this.chosen ? (this.lanes.xOf(this.chosen.slice.start) - this.lanes.gutter) / this.lanes.width : 0.5) {
    const span = this.limited(this.lanes.span * factor);
    this.show(this.lanes.from + (this.lanes.span - span) * fixed, span);
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const {lanes} = this;
    lanes.span = this.limited(span);
    lanes.from = Math.max(0, Math.min(lanes.activity.cycles - lanes.span, from));
    this.draw();
  }

  draw() {
    const {from, span, activity} = this.lanes;
    this.lanes.draw(this.chosen);
    byId('range').textContent = `cycles ${grouped(from)} to ${grouped(from + span)}` +
      (activity === report.run ? ' of the run' : report.run ? ` of the launch that starts at ${grouped(this.kernel.start)}` : '');
    byId('dropped').textContent = this.missingDetail();
  }

  missingDetail() {
    const {from, span, activity, core, tracks} = this.lanes;
    if (activity === report.run) return 'This view has only how busy each lane is. Choose a kernel for its bars.';
    const lacking = tracks.filter((track) => track.from > from || track.until < Math.floor(from + span));
    if (!lacking.length) return '';
    const why = report.firstCycle >= activity.cycles ?
      `--trace-cycles starts at ${grouped(report.firstCycle)}, but it counts from the start of each launch, and this one is over by then` :
      'Detail was dropped to keep this file small';
    return `${why}. Where ${lacking.map(({name}) => name).join(', ')} have no bars, they show how busy they were in steps of ` +
      `${counted(activity.binCycles, 'cycle')}. For the bars from here on, run again with ` +
      `--trace-cores ${core} --trace-cycles ${Math.floor(from)}:${Math.ceil(from + span)}`;
  }
}
Timeline.darkness = matchMedia('(prefers-color-scheme: dark)');
