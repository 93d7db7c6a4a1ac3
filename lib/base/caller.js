'use strict';

const native = binding('caller');

/**
 * Whether the nearest code on the stack that is not gyre's own lies in a `node_modules` folder.
 * Some deprecations spare packages, which their users cannot mend.
 */
function calledFromPackage() {
  return /[\\/]node_modules[\\/]/.test(native.nearestUserScript());
}

module.exports = { calledFromPackage };
