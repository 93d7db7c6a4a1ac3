'use strict';

const { Console, createGlobalConsole } = require('../internal/console/console.js');
const { validateFunction, validateString } = require('../internal/validate.js');

const console = createGlobalConsole();

// These methods only inform an attached inspector. As in Node without one, they show nothing.
const inspectorMethods = {
  profile() {},
  profileEnd() {},
  timeStamp() {},

  context() {
    return Object.fromEntries(Object.keys(console).map((name) => [name, () => {}]));
  },

  /** @param {string} name */
  createTask(name) {
    validateString(name, 'name');
    return {
      /** @param {() => unknown} task */
      run(task) {
        validateFunction(task, 'task');
        return task();
      },
    };
  },
};

module.exports = Object.assign(console, { Console }, inspectorMethods);
