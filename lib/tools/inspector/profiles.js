'use strict';

// NODE_V8_COVERAGE, --cpu-prof and --heap-prof: each thread writes its own files as it ends.

const { option } = require('../../base/options.js');
const { dirname, resolve } = require('../../base/path/posix.js');
const { thread } = require('../../base/thread.js');
const fs = require('../../io/fs/index.js');
const { toHref } = require('../../loader/modules/href.js');
const { settings } = require('../../loader/modules/settings.js');
const { Connection } = require('./connection.js');

// Taken now, since a test may leave the public functions mocked.
const { mkdirSync, writeFileSync } = fs;
const { parse, stringify } = JSON;
const { now } = Date;
const RealDate = Date;

const PROFILERS = [
  {
    flag: '--cpu-prof', prefix: 'CPU', extension: 'cpuprofile', stop: 'Profiler.stop',
    /** @param {number} interval In microseconds. */
    start(interval = 1000) {
      ask('Profiler.enable');
      ask('Profiler.setSamplingInterval', { interval });
      ask('Profiler.start');
    },
  },
  {
    flag: '--heap-prof', prefix: 'Heap', extension: 'heapprofile',
    stop: 'HeapProfiler.stopSampling',
    /** @param {number} samplingInterval In bytes. */
    start(samplingInterval = 512 * 1024) {
      ask('HeapProfiler.startSampling', { samplingInterval });
    },
  },
];

/** @type {InstanceType<typeof Connection> | undefined} */
let connection;
let lastReply = '';
/** @type {(() => void)[]} */
const lastSteps = [];
/** @type {string | undefined} Set while coverage is being taken. */
let coverageFolder;
let lastCoverageTime = 0;
/** @type {Map<string, SourceUnit>} The modules that name a source map, by URL. */
const mappedUnits = new Map();

/**
 * @param {string} method
 * @param {object} [params]
 */
function ask(method, params) {
  connection ??= new Connection(false, (text) => (lastReply = text));
  connection.send(stringify({ id: 1, method, params }));
  const { result, error } = parse(lastReply);
  if (result === undefined) throw new Error(error.message);
  return result;
}

/**
 * A failure is reported, and leaves the program's own outcome alone.
 * @param {string} path
 * @param {() => object} take
 */
function save(path, take) {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, stringify(take()));
  } catch (error) {
    binding('engine').printError(`${process.argv0}: could not write ${path}: ${error.message}\n`);
  }
}

/** In the form that c8 reads. */
function sourceMapCache() {
  const { readMap } = require('../../loader/modules/source-maps.js');
  /** @type {Record<string, object>} */
  const cache = {};
  for (const [url, unit] of mappedUnits) {
    const mapUrl = unit.sourceMapURL?.startsWith('data:') ? null : unit.sourceMapURL;
    try {
      const { payload, lineLengths } = readMap(url, unit);
      cache[url] = { lineLengths, data: payload, url: mapUrl };
    } catch {
      // Packages are often published without the maps that they name.
    }
  }
  return cache;
}

function takeCoverage() {
  if (coverageFolder === undefined) return;
  // Two takes in one millisecond must not share a name.
  lastCoverageTime = Math.max(now(), lastCoverageTime + 1);
  save(`${coverageFolder}/coverage-${process.pid}-${lastCoverageTime}-${thread.id}.json`, () => {
    const coverage = ask('Profiler.takePreciseCoverage');
    return mappedUnits.size > 0 ? { ...coverage, 'source-map-cache': sourceMapCache() } : coverage;
  });
}

function stopCoverage() {
  if (coverageFolder !== undefined) ask('Profiler.stopPreciseCoverage');
  coverageFolder = undefined;
}

/** @param {string} folder If coverage is being taken already, it goes there from now on. */
function startCoverage(folder) {
  const isTaken = coverageFolder !== undefined;
  // Children may start elsewhere.
  coverageFolder = process.env.NODE_V8_COVERAGE = resolve(folder);
  if (isTaken) return;
  settings.onCovered = (unit) => unit.sourceMapURL && mappedUnits.set(toHref(unit.filename), unit);
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  binding('inspector').expectProfiles();
}

/**
 * PREFIX.DATE.TIME.PID.THREAD.SEQUENCE.EXTENSION, in local time.
 * @param {typeof PROFILERS[number]} profiler
 */
function defaultName({ prefix, extension }) {
  const local = new RealDate(now() - new RealDate().getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  return `${prefix}.${stamp}.${process.pid}.${thread.id}.001.${extension}`;
}

/** @param {(reason: string) => void} refuse */
function startProfiles(refuse) {
  for (const profiler of PROFILERS.filter(({ flag }) => option(flag))) {
    const { flag, start, stop } = profiler;
    const interval = option(`${flag}-interval`);
    if (interval !== undefined && !/^[1-9]\d{0,8}$/.test(interval)) {
      refuse(`${flag}-interval must be a whole number from 1 to 999999999`);
    }
    const name = option(`${flag}-name`)?.replaceAll('${pid}', process.pid) ?? defaultName(profiler);
    const path = resolve(option(`${flag}-dir`) ?? option('--diagnostic-dir') ?? '.', name);
    start(interval && Number(interval));
    lastSteps.push(() => save(path, () => ask(stop).profile));
  }
  if (process.env.NODE_V8_COVERAGE) startCoverage(process.env.NODE_V8_COVERAGE);
  binding('inspector').expectProfiles();
}

function writeProfiles() {
  for (const step of lastSteps.splice(0)) step();
  takeCoverage();
}

module.exports = { startProfiles, startCoverage, takeCoverage, stopCoverage, writeProfiles };
