// Writes the bodies of nested callbacks from a table of statements.
//
// A statement is {weight, allowed?(writer, scope), write(writer, scope)}. A scope says what may
// appear at some place without giving the program a second legal order:
//   depth        how many callbacks enclose it
//   loop         timers and immediates
//   failures     exceptions and rejections
//   ticksThrow   handled exceptions in ticks, which leave work behind (O7)
//   repeats      it is inside an interval
// and, for one body alone, not for the callbacks within it:
//   throwing     what `throw` makes here: 'exception', 'rejection', or undefined if it is barred
//   awaits       `await`
//   inListener   it runs in the listener for a failure, which must not clear an immediate (O8)

const MAX_DEPTH = 5;
/** How many statements may be nested within one outermost statement. */
const MAX_NESTED = 12;

export function braces(statements) {
  return `{\n${statements.join('\n').replace(/^/gm, '  ')}\n}`;
}

export class Writer {
  /** Names that later statements may act on. A timer is {name, duration}. */
  timers = [];
  immediates = [];
  rejections = [];

  #statements;
  #names = 0;
  #budget = 0;
  #mayEnd = false;

  /** `listens` is {exception, rejection}: which failures the program has a listener for. */
  constructor(random, statements, listens) {
    this.random = random;
    this.listens = listens;
    this.#statements = statements;
  }

  /** With `mayEnd`, one statement of this stage may end the process. */
  startStage(mayEnd) {
    this.#budget = 2 * MAX_NESTED;
    this.#mayEnd = mayEnd;
    this.timers = [];
    this.immediates = [];
  }

  name(kind) {
    return `${kind}${++this.#names}`;
  }

  /** Ending is rare, so that most of a program runs. */
  claimEnding() {
    if (!this.#mayEnd || this.random.chance(0.6)) return false;
    this.#mayEnd = false;
    return true;
  }

  /** Whether a failure of this kind ('exception' or 'rejection') may be written now. */
  claimFailure(kind) {
    return this.listens[kind] || this.listens.exception || this.claimEnding();
  }

  /** An error that carries more work, for the listener that receives it to run. */
  error(scope) {
    const name = this.name('error');
    if (this.random.chance(0.5)) return `failure('${name}')`;
    return `failure('${name}', ${this.callback('listener', scope, { inListener: true })})`;
  }

  /** The statements of one body. `size` is how many to aim for. */
  body(scope, size = this.random.between(0, 3)) {
    const lines = [];
    for (let i = 0; i < size && scope.depth < MAX_DEPTH; i++) {
      if (scope.depth === 0) this.#budget = this.random.between(2, MAX_NESTED);
      else if (this.#budget-- <= 0) break;
      const usable = this.#statements.filter(({ allowed }) => allowed?.(this, scope) ?? true);
      lines.push(this.random.pickWeighted(usable).write(this, scope));
    }
    const mayThrow = scope.failures && scope.throwing && scope.depth < MAX_DEPTH;
    if (mayThrow && this.random.chance(0.15) && this.claimFailure(scope.throwing)) {
      lines.push(`throw ${this.error(scope)};`);
    }
    return lines;
  }

  /** The scope of a callback written in `scope`. */
  inner(scope, changes) {
    const { depth, loop, failures, ticksThrow, repeats } = scope;
    return { depth: depth + 1, loop, failures, ticksThrow, repeats, ...changes };
  }

  /** A function that logs a new name, runs `first`, and then runs a random body. */
  callback(kind, scope, changes = {}, first = []) {
    const log = `log('${this.name(kind)}', ...args);`;
    const body = braces([log, ...first, ...this.body(this.inner(scope, changes))]);
    return `${changes.awaits ? 'async ' : ''}(...args) => ${body}`;
  }

  /** Extra arguments for a scheduling call, each with its leading comma. */
  extraArguments() {
    const count = this.random.pick([0, 0, 0, 1, 2, 5]);
    return Array.from({ length: count }, () => `, ${this.random.between(0, 9)}`).join('');
  }
}
