'use strict';

// Children and workers share the simulation of the process that starts them.

const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { workspace } = require('./fixture.js');

function assertFoundAndReplays(space, explanation) {
  const { status, stdout } = space.explore();
  assert.strictEqual(status, 1, stdout);
  assert.match(stdout, explanation);
  const replay = space.gyre(['--replay=main.schedule.json', 'main.js']);
  assert.strictEqual(replay.status, 1);
  assert.doesNotMatch(replay.stderr, /gyre:/);
}

test('a child, one behind a shell and a worker share the clock', () => {
  const space = workspace(async () => {
    const { execSync, fork } = require('node:child_process');
    const { once } = require('node:events');
    const { Worker, isMainThread } = require('node:worker_threads');
    if (process.argv[2] || !isMainThread) {
      setTimeout(() => {}, 3_600_000);
      return;
    }
    const hours = () => Math.round(performance.now() / 3_600_000);
    await once(fork(__filename, ['child']), 'exit');
    console.log(hours());
    execSync('"$GYRE" main.js child; true', { env: { GYRE: process.execPath } });
    console.log(hours());
    await once(new Worker(__filename), 'exit');
    console.log(hours());
  });
  assert.strictEqual(space.gyre(['--virtual-time', 'main.js']).stdout, '1\n2\n3\n');
});

test('a seed fixes every process, and each has numbers of its own', () => {
  const space = workspace(() => {
    console.log(Math.random(), crypto.randomUUID(), process.env.GYRE_SIMULATION);
    if (process.argv[2]) return;
    for (const name of ['a', 'b']) require('node:child_process').fork(__filename, [name]);
  });
  const [first, second] = [1, 2].map(() => space.gyre(['--seed=3', 'main.js']).stdout);
  assert.strictEqual(first, second);
  assert.strictEqual(new Set(first.trim().split(/\s/)).size, 7);
});

test('a race within a child is found', () => {
  assertFoundAndReplays(workspace(() => {
    const { existsSync, promises: { writeFile } } = require('node:fs');
    if (!process.argv[2]) {
      const child = require('node:child_process').fork(__filename, ['child']);
      child.on('exit', (status) => { process.exitCode = status; });
      return;
    }
    const file = `${require('node:os').tmpdir()}/saved`;
    writeFile(file, '');
    setTimeout(() => process.exit(existsSync(file) ? 0 : 1), 20);
  }), /fs\.writeFile \(main\.js:9\) starts/);
});

test('an exit can leave a file empty that writeFile has yet to fill', () => {
  assertFoundAndReplays(workspace(() => {
    const fs = require('node:fs');
    const file = `${require('node:os').tmpdir()}/saved`;
    if (process.argv[2]) {
      fs.promises.writeFile(file, 'text');
      setTimeout(() => process.exit(), 20);
      return;
    }
    require('node:child_process').execFileSync(process.execPath, [__filename, 'child']);
    require('node:assert').strictEqual(fs.readFileSync(file, 'utf8'), 'text');
  }), /fs\.writeFile \(main\.js:5\)/);
});

test('a parent can read the file that a child has half written', () => {
  assertFoundAndReplays(workspace(async () => {
    const { existsSync, readFileSync, writeFileSync } = require('node:fs');
    const file = `${require('node:os').tmpdir()}/pid`;
    if (process.argv[2]) {
      writeFileSync(file, 'running');
      return;
    }
    require('node:child_process').spawn(process.execPath, [__filename, 'child']);
    while (!existsSync(file)) await require('node:timers/promises').setTimeout(10);
    require('node:assert').strictEqual(readFileSync(file, 'utf8'), 'running');
  }), /fs\.writeFileSync \(main\.js:5\)/);
});

test('a signal can come before its handler', () => {
  assertFoundAndReplays(workspace(() => {
    if (process.argv[2]) {
      const hold = setInterval(() => {}, 1000);
      require('node:fs').writeSync(1, 'ready');
      process.on('SIGTERM', () => clearInterval(hold));
      return;
    }
    const child = require('node:child_process').spawn(process.execPath, [__filename, 'child']);
    child.stdout.once('data', () => child.kill());
    child.on('close', (status, signal) => require('node:assert').strictEqual(signal, null));
  }), /process\.on \(main\.js:5\)/);
});

test('threads can lose an update between a load and a store', () => {
  assertFoundAndReplays(workspace(async () => {
    const { Worker, workerData } = require('node:worker_threads');
    if (workerData) {
      const count = Atomics.load(workerData, 0);
      Atomics.store(workerData, 0, count + 1);
      return;
    }
    const cells = new Int32Array(new SharedArrayBuffer(4));
    const start = () => new Worker(__filename, { workerData: cells });
    await Promise.all([start(), start()].map((each) => require('node:events').once(each, 'exit')));
    require('node:assert').strictEqual(cells[0], 2);
  }), /Atomics\.store \(main\.js:5/);
});

test("a cluster's workers can lose an update, and one deviation does it", () => {
  assertFoundAndReplays(workspace(async () => {
    const [cluster, net] = [require('node:cluster'), require('node:net')];
    const { once } = require('node:events');
    const { readFile, writeFile } = require('node:fs/promises');
    const file = `${require('node:os').tmpdir()}/count`;
    if (cluster.isWorker) {
      net.createServer(async (socket) => {
        await writeFile(file, `${Number(await readFile(file, 'utf8')) + 1}`);
        socket.end();
      }).listen(0, '127.0.0.1');
      return;
    }
    await writeFile(file, '0');
    const [[{ port }]] = await Promise.all([1, 2].map(() => once(cluster.fork(), 'listening')));
    await Promise.all([1, 20].map(async (delay) => {
      await require('node:timers/promises').setTimeout(delay);
      await once(net.connect(port, '127.0.0.1').resume(), 'close');
    }));
    cluster.disconnect();
    require('node:assert').strictEqual(await readFile(file, 'utf8'), '2');
  }), /It happens when fs\.\w+ \(main\.js:8\b/);
});

test('a shell child can exit before its stdin is written', () => {
  assertFoundAndReplays(workspace(() => {
    require('node:child_process').spawn('sh', ['-c', 'exit 0']).stdin.end('input');
  }), /EPIPE/);
});

for (const [name, program] of Object.entries({
  'threads that wait, notify and spin': async () => {
    const { Worker, workerData: given } = require('node:worker_threads');
    const cells = given ?? new Int32Array(new SharedArrayBuffer(12));
    const raise = (index) => Atomics.store(cells, index, 1) && Atomics.notify(cells, index);
    if (given) {
      raise(0);
      while (Atomics.load(cells, 1) === 0);
      setTimeout(raise, 5, 2);
      return;
    }
    const worker = new Worker(__filename, { workerData: cells });
    const exit = require('node:events').once(worker, 'exit');
    Atomics.wait(cells, 0, 0);
    raise(1);
    await Promise.all([Atomics.waitAsync(cells, 2, 0).value, exit]);
    console.log('done');
  },
  'more output than a pipe holds': () => {
    const { execFile, execFileSync } = require('node:child_process');
    const size = 900_000;
    if (process.argv[2]) {
      process.stdout.write(require('node:fs').readFileSync(0));
      return;
    }
    const words = [__filename, 'child'];
    const input = execFileSync(process.execPath, words, { input: 'x'.repeat(size) });
    execFile(process.execPath, words, (error, output) => {
      console.log(error ?? (output.length === size ? 'done' : output.length));
    }).stdin.end(input);
  },
  'a server in a child': async () => {
    if (process.argv[2]) {
      const server = require('node:http').createServer((request, reply) => reply.end('done'));
      server.listen(0, '127.0.0.1', () => process.send(server.address().port));
      return;
    }
    const child = require('node:child_process').fork(__filename, ['child']);
    const [port] = await require('node:events').once(child, 'message');
    require('node:http').get(`http://127.0.0.1:${port}`, (reply) => {
      reply.on('data', (text) => console.log(`${text}`)).on('end', () => child.kill());
    });
  },
  'a grandchild that holds a pipe as it exits': () => {
    const { fork, spawn } = require('node:child_process');
    if (process.argv[2] === 'grandchild') {
      // So that its end takes a while.
      globalThis.memory = Buffer.alloc(5e7, 1);
      process.on('disconnect', process.exit).send('ready');
    } else if (process.argv[2] === 'child') {
      fork(__filename, ['grandchild']).on('message', () => process.exit());
    } else {
      const timeout = setTimeout(() => process.exit(1), 20_000);
      spawn(process.execPath, [__filename, 'child']).on('close', () => {
        clearTimeout(timeout);
        console.log('done');
      }).stdout.resume();
    }
  },
  'a program that is not gyre, against a timeout': () => {
    const timeout = setTimeout(() => process.exit(1), 2000);
    require('node:child_process').exec('echo enod | rev', (error, output) => {
      clearTimeout(timeout);
      console.log(error ?? output.trim());
    });
  },
})) {
  test(`no alarm is raised by ${name}`, () => {
    const { status, stdout, outputs } = workspace(program).explore(['--explore=8']);
    assert.deepStrictEqual([status, outputs], [0, ['done\n']], stdout);
  });
}

test('processes that wait for each other for ever have hung', () => {
  const space = workspace(() => {
    if (process.argv[2]) process.on('message', () => {});
    else require('node:child_process').fork(__filename, ['child']);
  });
  const { status, stdout } = space.explore(['--explore-timeout=5000']);
  assert.strictEqual(status, 1);
  assert.match(stdout, /nothing more can happen/);
  assert.deepStrictEqual(fs.readdirSync(space.tmp), []);
});

test("a cluster's primary reaches its own workers under either policy, in virtual time", () => {
  const space = workspace(async () => {
    const cluster = require('node:cluster');
    const { once } = require('node:events');
    const net = require('node:net');
    if (cluster.isWorker) {
      net.createServer((socket) => setTimeout(() => socket.end('served'), 3_600_000))
        .listen(0, '127.0.0.1');
      return;
    }
    const [{ port }] = await once(cluster.fork(), 'listening');
    const reply = await net.connect(port, '127.0.0.1').toArray();
    console.log(`${reply}`, Math.round(performance.now() / 3_600_000));
    cluster.disconnect();
  });
  for (const NODE_CLUSTER_SCHED_POLICY of ['rr', 'none']) {
    const env = { NODE_CLUSTER_SCHED_POLICY };
    assert.strictEqual(space.gyre(['--virtual-time', 'main.js'], { env }).stdout, 'served 1\n');
  }
});

test('a search sends no datagram to an address that is not loopback', () => {
  // The address exists only in a network of the test's own, where the socket itself has it.
  const { cwd, tmp } = workspace(() => {
    const socket = require('node:dgram').createSocket('udp4');
    const { address, port } = socket.bindSync({ address: '10.0.0.1' });
    socket.send('a', port, address, () => socket.close());
  });
  const script = 'ip link set lo up && ip address add 10.0.0.1/32 dev lo && "$0" --explore main.js';
  const { status, stderr } = spawnSync('unshare', ['-rn', 'sh', '-c', script, process.execPath],
    { cwd, encoding: 'utf8', env: { ...process.env, TMPDIR: tmp } });
  assert.match(stderr, /10\.0\.0\.1 port \d+\. Allow it with --explore-allow-network/);
  assert.strictEqual(status, 2);
});
