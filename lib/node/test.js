'use strict';

const { defineLazy } = require('../internal/lazy.js');
const { registerAssertion } = require('../internal/test/context.js');
const { parseDeclaration } = require('../internal/test/declaration.js');
const { currentParent } = require('../internal/test/root.js');
const { owner } = require('../internal/test/test.js');

/**
 * Makes `test` or `suite`, with its `.skip`, `.todo`, `.only` and `.expectFailure`.
 * @param {'test' | 'suite'} type
 */
function declarer(type) {
  /** @param {object} [overrides] */
  function variant(overrides) {
    return function test(/** @type {any[]} */ ...args) {
      return currentParent().add(type, parseDeclaration(args, test, overrides));
    };
  }
  const marks = ['expectFailure', 'skip', 'todo', 'only'];
  return Object.assign(variant(),
    Object.fromEntries(marks.map((mark) => [mark, variant({ [mark]: true })])));
}

/**
 * @param {import('../internal/test/test.js').HookKind} kind
 * @returns {(fn: Function, limits?: import('../internal/test/invoke.js').Limits) => void}
 */
function hook(kind) {
  return (fn, limits) => currentParent().addHook(kind, fn, limits);
}

const test = declarer('test');
const suite = declarer('suite');

Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  getTestContext: () => owner.getStore()?.context,
  it: test,
  run: (/** @type {object} */ options) => require('../internal/test/run.js').run(options),
  suite,
  test,
  assert: { register: registerAssertion },
});
defineLazy(test, 'mock', () => new (require('../internal/test/mock.js').MockTracker)());
defineLazy(test, 'snapshot', () => {
  const { setDefaultSnapshotSerializers, setResolveSnapshotPath } =
    require('../internal/test/snapshot.js');
  return { setDefaultSnapshotSerializers, setResolveSnapshotPath };
});

module.exports = test;
