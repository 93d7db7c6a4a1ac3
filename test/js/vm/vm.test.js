'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');
const { project } = require('../project.js');
const { runProgram } = require('../run.js');

test('a new context has none of the runtime in it', () => {
  const types = vm.runInNewContext('[typeof process, typeof require, typeof setTimeout].join()');
  assert.equal(types, 'undefined,undefined,undefined');
  assert.notEqual(vm.runInNewContext('Array'), Array);
});

test('globals and the sandbox mirror each other', () => {
  const sandbox = vm.createContext({ given: 1, gone: 1 });
  vm.runInContext('var a = given; b = 2; this[0] = 3; function f() {} let c; delete gone', sandbox);
  assert.deepEqual(Object.keys(sandbox).sort(), ['0', 'a', 'b', 'f', 'given']);
  sandbox.a = 'outside';
  assert.equal(vm.runInContext('a', sandbox), 'outside');
  assert.equal(vm.runInContext('Object.keys(this).sort().join()', sandbox), '0,a,b,f,given');
});

test('accessors and read-only properties of the sandbox keep their meaning', () => {
  const seen = [];
  const sandbox = vm.createContext(Object.defineProperties({}, {
    fixed: { value: 1 },
    watched: { get: () => 'got', set: (value) => { seen.push(value); } },
  }));
  assert.equal(vm.runInContext('watched = 5; fixed = 2; watched + fixed', sandbox), 'got1');
  assert.deepEqual(seen, [5]);
  assert.throws(() => vm.runInContext('"use strict"; fixed = 2', sandbox), { name: 'TypeError' });
});

test('strict code cannot assign to an undeclared name, but can add a property', () => {
  const sandbox = vm.createContext();
  assert.throws(() => vm.runInContext('"use strict"; x = 1', sandbox), { name: 'ReferenceError' });
  vm.runInContext('"use strict"; globalThis.y = 2', sandbox);
  assert.deepEqual(sandbox, { y: 2 });
});

test('DONT_CONTEXTIFY gives the real global object', () => {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  assert.equal(vm.runInContext('Object.freeze(globalThis)', context), context);
});

test('code generation can be forbidden', () => {
  const context = vm.createContext({}, { codeGeneration: { strings: false, wasm: false } });
  const wasm = 'new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))';
  assert.throws(() => vm.runInContext('eval("1")', context), { name: 'EvalError' });
  assert.throws(() => vm.runInContext(wasm, context), { name: 'CompileError' });
  assert.ok(vm.runInNewContext(wasm));
});

test('an error starts with the line at fault, unless displayErrors is off', () => {
  const options = { filename: 'f.js', lineOffset: 10 };
  assert.throws(() => vm.runInThisContext('null.x', options), { stack: /^f\.js:11\nnull\.x\n/ });
  assert.throws(() => vm.runInThisContext('null.x', { displayErrors: false }), {
    stack: /^TypeError/,
  });
});

test('a timeout stops a script, and its microtasks under afterEvaluate', () => {
  const code = 'ERR_SCRIPT_EXECUTION_TIMEOUT';
  assert.throws(() => vm.runInThisContext('for (;;);', { timeout: 5 }), { code });
  const options = { timeout: 5, microtaskMode: 'afterEvaluate' };
  const spin = 'Promise.resolve().then(() => { for (;;); })';
  assert.throws(() => vm.runInNewContext(spin, {}, options), { code });
  assert.equal(vm.runInThisContext('1', { timeout: 600_000 }), 1);
});

test('a timeout that strikes while a built-in module loads does not spoil it', () => {
  const { stdout, stderr } = runProgram(() => {
    const load = () => require('node:http2');
    // The limit grows until the module fits, so the earlier tries are stopped in its middle.
    for (let timeout = 1; ; timeout++) {
      try {
        vm.runInNewContext('load()', { load }, { timeout });
        break;
      } catch (error) {
        if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      }
    }
    console.log(typeof load().createServer().listen);
  });
  assert.equal(stdout, 'function\n', stderr);
});

test('an outer timeout cannot be caught around an inner script', () => {
  const inner = () => vm.runInThisContext('for (;;);', { timeout: 600_000 });
  assert.throws(() => vm.runInNewContext('try { inner() } catch {}', { inner }, { timeout: 5 }), {
    message: 'Script execution timed out after 5ms',
  });
});

test('breakOnSigint turns the signal into an error', () => {
  const code = 'process.kill(process.pid, "SIGINT"); for (;;);';
  assert.throws(() => vm.runInThisContext(code, { breakOnSigint: true }), {
    code: 'ERR_SCRIPT_EXECUTION_INTERRUPTED',
  });
});

test('cached data is accepted only for its own source', () => {
  const cachedData = new vm.Script('1 + 1').createCachedData();
  assert.equal(new vm.Script('1 + 1', { filename: 'a', cachedData }).cachedDataRejected, false);
  const other = new vm.Script('10 + 10', { cachedData });
  assert.deepEqual([other.cachedDataRejected, other.runInThisContext()], [true, 20]);
});

test('compileFunction takes parameters, scopes and a context', () => {
  const options = { parsingContext: vm.createContext({ c: 3 }), contextExtensions: [{ b: 2 }] };
  assert.equal(vm.compileFunction('return `${a}${b}${c}`', ['a'], options)(1), '123');
});

test('compileFunction refuses a parameter that is not an identifier', {
  skip: !process.versions.gyre && 'Node aborts',
}, () => {
  assert.throws(() => vm.compileFunction('', ['a b']), SyntaxError);
});

test('import() needs a loader', async () => {
  await assert.rejects(vm.runInThisContext('import("node:os")'), {
    code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
  });
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const namespace = await vm.runInNewContext('import("node:os")', {}, { importModuleDynamically });
  assert.equal(namespace, await import('node:os'));
});

test('modules link, cycles included, and evaluate in their context', () => {
  const p = project({
    'main.mjs': `
      import vm from 'node:vm';
      const context = vm.createContext({ log: console.log });
      const options = {
        context,
        initializeImportMeta: (meta) => { meta.n = 2; },
        importModuleDynamically: (id) => modules[id],
      };
      const modules = {
        a: new vm.SourceTextModule(
          'import "b"; log((await import("s")).n, import.meta.n)', options),
        b: new vm.SourceTextModule('import "a"; import { n } from "s"; log(n)', options),
        s: new vm.SyntheticModule(['n'], function () { this.setExport('n', 1); }, { context }),
      };
      await modules.a.link((id) => modules[id]);
      console.log(modules.b.status);
      await modules.a.evaluate();
      console.log(modules.b.status);`,
  });
  assert.equal(p.run(['--experimental-vm-modules', 'main.mjs']).stdout,
    'linked\n1\n1 2\nevaluated\n');
});

test('an unreachable context is collected', () => {
  const code = `
    const importModuleDynamically = () => {};
    const make = () =>
      vm.createContext({}, { microtaskMode: 'afterEvaluate', importModuleDynamically });
    const refs = Array.from({ length: 5 }, () => new WeakRef(make()));
    setImmediate(() => { gc(); console.log(refs.some((ref) => !ref.deref())); });`;
  assert.equal(project().run(['--expose-gc', '-e', code]).stdout, 'true\n');
});

test('measureMemory reports each context', async () => {
  const context = vm.createContext();
  const { total, other } = await vm.measureMemory({ mode: 'detailed', execution: 'eager' });
  assert.ok(total.jsMemoryEstimate > 0 && other.length > 0 && vm.isContext(context));
});

test('a variable that strict code declares reaches the sandbox', () => {
  const sandbox = {};
  vm.runInNewContext('"use strict"; var declared = 1', sandbox);
  assert.deepEqual(sandbox, { declared: 1 });
});

test('a global that is deleted from the sandbox is gone from the context', () => {
  const sandbox = vm.createContext();
  vm.runInContext('implicit = 1', sandbox);
  delete sandbox.implicit;
  assert.equal(vm.runInContext('typeof implicit', sandbox), 'undefined');
});

test("a context's global object is named after its sandbox's class", () => {
  class Window {}
  assert.equal(vm.runInNewContext('String(globalThis)', new Window()), '[object Window]');
});

test('a declaration cannot hide a global that is not configurable', () => {
  const context = vm.createContext();
  vm.runInContext('Object.defineProperty(globalThis, "fixed", { value: 1 })', context);
  assert.throws(() => vm.runInContext('let fixed', context), { name: 'SyntaxError' });
});

test("a context's errors use its own prepareStackTrace, or else the program's", (t) => {
  t.mock.method(Error, 'prepareStackTrace', () => 'outer');
  assert.equal(vm.runInNewContext('new Error().stack'), 'outer');
  assert.equal(vm.runInNewContext('Error.prepareStackTrace'), undefined);
  const own = 'Error.prepareStackTrace = () => "inner"; new Error().stack';
  assert.equal(vm.runInNewContext(own), 'inner');
});
