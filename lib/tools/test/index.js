'use strict';

const { defineLazy } = require('../../base/lazy.js');
const { registerAssertion } = require('./context.js');
const { parseDeclaration } = require('./declaration.js');
const { currentParent } = require('./root.js');
const { owner } = require('./test.js');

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
 * @param {import('./test.js').HookKind} kind
 * @returns {(fn: Function, limits?: import('./invoke.js').Limits) => void}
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
  run: (/** @type {object} */ options) => require('./run.js').run(options),
  suite,
  test,
  assert: { register: registerAssertion },
});
defineLazy(test, 'mock', () => new (require('./mock.js').MockTracker)());
defineLazy(test, 'snapshot', () => {
  const { setDefaultSnapshotSerializers, setResolveSnapshotPath } =
    require('./snapshot.js');
  return { setDefaultSnapshotSerializers, setResolveSnapshotPath };
});

module.exports = test;
