// Refuses to go on outside the confinement. It only looks, and tries no door.
'use strict';

const fs = require('node:fs');
const os = require('node:os');

const read = (file) => fs.readFileSync(file, 'utf8');

function mounts() {
  return read('/proc/self/mounts').trim().split('\n').map((line) => {
    const [, place, type, options] = line.split(' ');
    return { place, type, writable: options.startsWith('rw') };
  });
}

const PROMISES = {
  'only a temporary /tmp is writable': () =>
    mounts().every(
      ({ place, type, writable }) => !writable || (place === '/tmp' && type === 'tmpfs'),
    ),
  'the root is a temporary one': () =>
    mounts().every(({ place, type }) => place !== '/' || type === 'tmpfs'),
  'loopback is the only network': () =>
    Object.values(os.networkInterfaces())
      .flat()
      .every(({ internal }) => internal),
  'no outside process is visible': () =>
    process.ppid === 1 && read('/proc/1/cmdline').includes('confine.sh'),
  'no privilege is held or can be gained': () =>
    /^CapPrm:\s0+$/m.test(read('/proc/self/status')) &&
    /^NoNewPrivs:\s1$/m.test(read('/proc/self/status')),
};

function assertConfined() {
  const broken = Object.keys(PROMISES).filter((promise) => !PROMISES[promise]());
  if (broken.length > 0)
    throw new Error(`not confined; it is untrue that ${broken.join(', or that ')}`);
}

module.exports = { assertConfined };
