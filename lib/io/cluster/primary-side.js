'use strict';

// The cluster module of a process that is not a worker.

const { channel } = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { relative } = require('../../base/path/posix.js');
const { validatePort } = require('../net/arguments.js');
const { Line } = require('./line.js');
const { cluster, Worker } = require('./shared.js');

/** @typedef {import('./line.js').Note} Note */
/** @typedef {InstanceType<typeof Line>} WorkerLine */
/** @typedef {InstanceType<(typeof import('./posts.js'))['DealingPost' | 'SharedPost']>} Post */

const SCHED_NONE = 1;
const SCHED_RR = 2;
const LOWEST_INSPECTOR_PORT = 1024;
const PORT_COUNT = 65536;
const INSPECTOR_FLAG = /--inspect(?:-brk|-port|-wait)?\b|--debug-port/;

const newWorkers = channel('cluster.worker');

/** @type {Map<string, Post>} */
const posts = new Map();

/** @type {WeakMap<object, WorkerLine>} */
const lines = new WeakMap();

/** What the first member's server shares with the rest: TLS ticket keys. */
const postData = new WeakMap();

/** Who waits for the last worker to go. @type {(() => void)[]} */
const emptinessWaiters = [];

/** Fixed by the first `setupPrimary` or `fork`. @type {number | undefined} */
let policy;
let lastId = 0;
let inspectedCount = 0;

/** @param {object} [options] */
function setupPrimary(options) {
  const { argv, execArgv } = process;
  const defaults = { args: argv.slice(2), exec: argv[1], execArgv, silent: false };
  const settings = (cluster.settings = { ...defaults, ...cluster.settings, ...options });
  const chosen = policy ?? cluster.schedulingPolicy;
  if (chosen !== SCHED_NONE && chosen !== SCHED_RR) {
    throw invalidArgValue('cluster.schedulingPolicy', chosen);
  }
  policy = chosen;
  nextTick(() => cluster.emit('setup', settings));
}

/**
 * Each worker that is inspected needs a port of its own.
 * @param {Note} settings
 * @returns {string[]}
 */
function flagsFor({ execArgv, inspectPort }) {
  const all = [...execArgv, process.env.NODE_OPTIONS ?? ''];
  if (!all.some((flag) => INSPECTOR_FLAG.test(flag))) return execArgv;
  let port = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  if (port === undefined) {
    const offset = process.debugPort + ++inspectedCount - LOWEST_INSPECTOR_PORT;
    port = LOWEST_INSPECTOR_PORT + (offset % (PORT_COUNT - LOWEST_INSPECTOR_PORT));
  }
  return [...execArgv, `--inspect-port=${validatePort(port)}`];
}

/**
 * @param {string} key
 * @param {WorkerLine} line
 * @param {boolean} [hasGone]
 */
function leavePost(key, line, hasGone) {
  const post = posts.get(key);
  if (!post?.members.has(line)) return;
  post.remove(line, hasGone);
  if (post.members.size === 0) posts.delete(key);
}

/**
 * @param {NetStream} worker
 * @param {boolean} [hasGone]
 */
function leaveAllPosts(worker, hasGone) {
  const line = lines.get(worker);
  if (line) for (const key of posts.keys()) leavePost(key, line, hasGone);
}

/**
 * The path of a local socket must be short.
 * @param {string} path
 */
function shortestPath(path) {
  const nearby = path.startsWith('/') ? `./${relative(process.cwd(), path)}` : path;
  return nearby.length < path.length ? nearby : path;
}

/**
 * Workers that ask for the same place share a post. Port 0 is one place, or several if a worker
 * asks more than once: `index` counts its askings.
 * @param {WorkerLine} line
 * @param {any} request
 */
function joinPost(line, request) {
  const { address, port, addressType, fd, index } = request;
  const key = JSON.stringify([address, port, addressType, fd, index]);
  if (port < 0) request.address = shortestPath(address);
  const { DealingPost, SharedPost } = require('./posts.js');
  const deals = policy === SCHED_RR && typeof addressType !== 'string';
  const post = posts.get(key) ?? (deals ? new DealingPost(request, key) : new SharedPost(request));
  const entry = postData.get(post) ?? request.data;
  postData.set(post, entry);
  posts.set(key, post);
  post.add(line, (answer, handle) => {
    if (answer.errno < 0) leavePost(key, line);
    line.reply(request, { ...answer, key, data: entry }, handle);
  });
}

/**
 * @param {NetStream} worker
 * @param {string} event
 * @param {...unknown} args
 */
function announce(worker, event, ...args) {
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

/** @param {NetStream} worker */
function forget(worker) {
  delete cluster.workers[worker.id];
  if (Object.keys(cluster.workers).length > 0) return;
  for (const callback of emptinessWaiters.splice(0)) callback();
}

/** @param {NetStream} worker */
function attend(worker) {
  /** @type {WorkerLine} */
  const line = new Line(worker.process, {
    online() {
      worker.state = 'online';
      announce(worker, 'online');
    },
    queryServer: (request) => worker.exitedAfterDisconnect || joinPost(line, request),
    listening({ addressType, address, port, fd }) {
      worker.state = 'listening';
      announce(worker, 'listening', { addressType, address, port, fd });
    },
    close: ({ key }) => leavePost(key, line),
    exitedAfterDisconnect(request) {
      worker.exitedAfterDisconnect = true;
      line.reply(request);
    },
  });
  lines.set(worker, line);

  /**
   * @param {string} state
   * @param {boolean} isLast Whether the other of its two ends has come.
   */
  const noteEnd = (state, isLast) => {
    if (!worker.isConnected()) leaveAllPosts(worker, true);
    if (isLast) forget(worker);
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    worker.state = state;
  };
  worker.on('message', (/** @type {unknown[]} */ ...[message, handle]) =>
    cluster.emit('message', worker, message, handle));
  worker.process.once('exit', (/** @type {unknown[]} */ ...[code, signal]) => {
    noteEnd('dead', !worker.isConnected());
    announce(worker, 'exit', code, signal);
  });
  worker.process.once('disconnect', () => {
    noteEnd('disconnected', worker.isDead());
    announce(worker, 'disconnect');
  });
}

/** @param {object} [env] */
function fork(env) {
  cluster.setupPrimary();
  const id = ++lastId;
  const { exec, args, cwd, serialization, silent, windowsHide, stdio, gid, uid } = cluster.settings;
  const child = require('../child/index.js').fork(exec, args, {
    cwd, serialization, silent, windowsHide, stdio, gid, uid,
    env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` },
    execArgv: flagsFor(cluster.settings),
  });
  const worker = new Worker({ id, process: child });
  if (newWorkers.hasSubscribers) newWorkers.publish({ worker });
  attend(worker);
  nextTick(() => cluster.emit('fork', worker));
  cluster.workers[id] = worker;
  return worker;
}

/** @param {unknown} [callback] */
function disconnect(callback) {
  /** @type {NetStream[]} */
  const workers = Object.values(cluster.workers);
  if (typeof callback === 'function') {
    if (workers.length === 0) nextTick(callback);
    else emptinessWaiters.push(() => callback());
  }
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
}

/** Makes this process a primary. */
function lead() {
  Object.assign(cluster, {
    workers: {},
    settings: {},
    SCHED_NONE,
    SCHED_RR,
    schedulingPolicy: process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
    setupPrimary,
    setupMaster: setupPrimary,
    fork,
    disconnect,
  });
  Object.assign(Worker.prototype, {
    /** @this {NetStream} */
    disconnect() {
      this.exitedAfterDisconnect = true;
      lines.get(this)?.send({ act: 'disconnect' });
      leaveAllPosts(this);
      forget(this);
      return this;
    },

    /**
     * @this {NetStream}
     * @param {string | number} [signal]
     */
    destroy(signal) {
      this.process.kill(signal || 'SIGTERM');
    },
  });
}

module.exports = { lead };
