'use strict';

/** The thread that this copy of the library runs on. A worker fills it in as it starts. */
const thread = {
  /** 0 on the main thread. */
  id: 0,
  name: '',
  /** Whether gyre started it, for module hooks. */
  isInternal: false,
  /** @type {object | null} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  resourceLimits: {},
  /** @type {Map<unknown, unknown>} */
  environmentData: new Map(),
  /** Whether it closes at its end what `fs.open` gave it. */
  tracksDescriptors: false,
};

module.exports = { thread };
