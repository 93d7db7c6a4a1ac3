// Generated programs must do on the simulation what they do on the real kernel.
import assert from 'node:assert';
import path from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import { Random } from '../../../tools/lib/generator/random.mjs';
import { workspace } from './fixture.js';

const PROGRAMS = Number(process.env.GENERATED_PROGRAMS ?? 60);
const SOCKET_STEPS = path.join(import.meta.dirname, 'socket-steps.cjs');

function socketProgram(seed) {
  const random = new Random(seed);
  const isTcp = random.chance(0.6);
  const actions = [1, 1, 300, 300, 16e6, 'end', 'end', 'destroy'];
  if (isTcp) actions.push('resetAndDestroy');
  const step = () => Array.from({ length: random.between(1, 3) }, () => (
    [random.between(0, 1), random.pick(actions)]));
  return { isTcp, allowHalfOpen: random.chance(0.5), steps: Array.from({ length: 4 }, step) };
}

function runSockets(flags, programs, pauseMs) {
  const { status, stdout, stderr } =
    workspace().gyre([...flags, SOCKET_STEPS, JSON.stringify(programs), String(pauseMs)]);
  assert.strictEqual(status, 0, stderr);
  return stdout.trim().split('\n').map((line) => JSON.parse(line));
}

test('sockets in memory do what real ones do', () => {
  const programs = Array.from({ length: PROGRAMS }, (_, seed) => socketProgram(seed));
  // A reset that overtakes a queued write is rare among the first seeds.
  programs.push({ isTcp: true, allowHalfOpen: true, steps: [[[0, 16e6], [1, 'resetAndDestroy']]] });
  const real = runSockets([], programs, 0);
  const simulated = runSockets(['--virtual-time'], programs, 0);
  for (const [seed, program] of programs.entries()) {
    // A busy kernel may put off a delivery, so a difference counts only if it stays with patience.
    for (const pauseMs of [5, 60, 250]) {
      if (isDeepStrictEqual(real[seed], simulated[seed])) break;
      [real[seed]] = runSockets([], [program], pauseMs);
    }
    assert.deepStrictEqual(simulated[seed], real[seed], `seed ${seed}: ${JSON.stringify(program)}`);
  }
});

/** Starts the jobs at once, many times over, and prints each order in which they report. */
function poolOrders(kinds, rounds) {
  const start = {
    stat: (done) => require('node:fs').stat('/', done),
    lookup: (done) => require('node:dns').lookup('localhost', done),
    random: (done) => require('node:crypto').randomBytes(4, done),
  };
  const order = [];
  kinds.forEach((kind, number) => start[kind](() => {
    if (order.push(number) < kinds.length) return;
    console.log(order.join(''));
    if (rounds > 1) poolOrders(kinds, rounds - 1);
  }));
}

/** A job starts only when fewer earlier ones are under way than there are threads for them. */
function isPossible(order, kinds, threads) {
  return [...order].every((job, index) => {
    const passed = [...order.slice(index)].filter((other) => other < job);
    const lookups = [job, ...passed].filter((each) => kinds[each] === 'lookup');
    return passed.length < threads &&
      (kinds[job] !== 'lookup' || lookups.length <= Math.ceil(threads / 2));
  });
}

test('a search gives every order that the real pool does, and none that it cannot', () => {
  for (let seed = 0; seed < PROGRAMS / 15; seed++) {
    const random = new Random(seed);
    const threads = random.between(2, 3);
    const kinds = [0, 1, 2].map(() => random.pick(['stat', 'stat', 'random', 'lookup']));
    const space = workspace();
    const run = (flags, rounds) => {
      space.write('main.js', `${poolOrders}\npoolOrders(${JSON.stringify(kinds)}, ${rounds})`);
      return space.gyre([...flags, 'main.js'], { env: { UV_THREADPOOL_SIZE: threads } });
    };
    run(['--explore=40', '--explore-strategy=systematic', '--explore-report=r.json'], 1);
    const found = JSON.parse(space.read('r.json')).outcomes.map(({ stdout }) => stdout.trim());
    const real = new Set(run([], 200).stdout.trim().split('\n'));
    const program = `${kinds} on ${threads} threads`;
    assert.deepStrictEqual([...real].filter((order) => !found.includes(order)), [], program);
    for (const order of found) assert.ok(isPossible(order, kinds, threads), `${program}: ${order}`);
  }
});
