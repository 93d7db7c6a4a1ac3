'use strict';

// The source, with the running line and the line that scheduled it. Only lines in view exist.

const { button, h, panel, update } = require('./dom.js');
const { lineAt, linesOf, place, shortPlace } = require('./names.js');
const { queueOf } = require('./queues.js');

const LINE_HEIGHT = 20;
const SPARE_LINES = 10;
const LONGEST_LINE = 2000;

// Each line is coloured alone, which is right but for text that spans lines.
const TOKENS = new RegExp([
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?: .*|\/|$))/,
  /(?<string>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)/,
  /\b(?:async|await|class|const|else|export|for|function|if|import|let|new|return)\b/,
  /\b(?:throw|try|var|while|yield)\b/,
].map((pattern) => pattern.source).join('|'), 'g');

/** @param {string} line */
function coloured(line) {
  const parts = [];
  let done = 0;
  for (const { 0: text, index, groups } of line.matchAll(TOKENS)) {
    const kind = groups.comment ? 'comment' : groups.string ? 'string' : 'keyword';
    parts.push(line.slice(done, index), h(`span.${kind}`, text));
    done = index + text.length;
  }
  return [...parts, line.slice(done)];
}

/**
 * The line that is running, as far as the trace knows.
 * @param {Step} step
 */
function runningFrame({ type, moment, run }) {
  if (type === 'throw') return moment.site;
  const stack = moment?.stack ?? [];
  if (stack.length > 0) return stack.find(({ script }) => script.isUsers) ?? stack[0];
  return run?.kind !== 'script' && run?.callee?.script ? run.callee : undefined;
}

class SourcePanel {
  #title = h('span');
  #lines = h('div.lines');
  #sheet = h('div.sheet', this.#lines);
  #scroller = h('div.scroller', this.#sheet);
  #origin = h('div.origin');
  element = panel('source', this.#title, this.#scroller, this.#origin);
  /** @type {Script | undefined} */
  #script;
  #entry;
  /** @type {Frame | undefined} The line whose error ended the process. */
  #fatal;
  /** @type {Record<string, Frame | undefined>} By class. */
  #marks = {};

  /** @param {Trace} trace */
  constructor(trace) {
    this.#script = this.#entry = trace.entry;
    const last = trace.throws.at(-1)?.moment;
    const isFatal = last &&
      trace.runs.every(({ order, phase }) => order < last.order || phase === 'exit');
    this.#fatal = isFatal && trace.end?.how !== 'exit code 0' ? last.site : undefined;
    this.#scroller.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
  }

  /** @param {Step} step */
  show(step) {
    const { run } = step;
    const scheduled = run?.scheduled?.site;
    const running = runningFrame(step);
    const threw = step.type === 'throw' ? running : step.type === 'end' ? this.#fatal : undefined;
    this.#marks = { running, scheduled, threw };
    this.element.className = `panel source ${run ? queueOf(run) : ''}`;
    update(this.#origin, scheduled && button('', place(scheduled), () => this.visit(scheduled),
      h('span', `scheduled at ${shortPlace(scheduled)}`), h('code', lineAt(scheduled))));
    const atEdge = step.type === 'end' || run?.kind === 'script';
    const top = atEdge ? { script: this.#entry, name: '', line: 1 } : undefined;
    this.#reveal(threw ?? running ?? scheduled ?? top, scheduled);
  }

  /** @param {Frame} frame */
  visit(frame) {
    this.#marks.visited = frame;
    this.#reveal(frame);
  }

  /**
   * @param {Frame} [frame]
   * @param {Frame} [other] Brought into view too, if both fit.
   */
  #reveal(frame, other) {
    const moved = frame?.script && frame.script !== this.#script;
    this.#script = frame?.script ?? this.#script;
    this.#title.textContent = this.#script?.name ?? 'Source';
    const lineCount = this.#script ? linesOf(this.#script).length : 0;
    this.#sheet.style.height = `${(lineCount + 1) * LINE_HEIGHT}px`;
    if (frame) {
      const { scrollTop, clientHeight } = this.#scroller;
      const fits = other?.script === frame.script &&
        (Math.abs(other?.line - frame.line) + 3) * LINE_HEIGHT < clientHeight;
      const lines = fits ? [frame.line, other.line] : [frame.line];
      const top = (Math.min(...lines) - 1) * LINE_HEIGHT;
      const bottom = Math.max(...lines) * LINE_HEIGHT;
      if (moved || top < scrollTop || bottom + LINE_HEIGHT > scrollTop + clientHeight) {
        this.#scroller.scrollTo(0, (top + bottom - clientHeight) / 2);
      }
    }
    this.#draw();
  }

  #draw() {
    const lines = this.#script ? linesOf(this.#script) : [];
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / LINE_HEIGHT) - SPARE_LINES);
    const end = Math.ceil((scrollTop + clientHeight) / LINE_HEIGHT) + SPARE_LINES;
    this.#lines.style.paddingTop = `${first * LINE_HEIGHT}px`;
    update(this.#lines,
      ...lines.slice(first, end).map((text, i) => this.#line(text, first + i + 1)),
      lines.length === 0 && h('p.hint', 'The trace holds no source for this.'));
  }

  /**
   * @param {string} text
   * @param {number} number
   */
  #line(text, number) {
    const classes = Object.entries(this.#marks)
      .filter(([, frame]) => frame?.script === this.#script && frame.line === number)
      .map(([name]) => `.${name}`).join('');
    return h(`div.line${classes}`, h('span.number', `${number}`),
      h('code', ...coloured(text.slice(0, LONGEST_LINE))));
  }
}

module.exports = { SourcePanel, runningFrame };
