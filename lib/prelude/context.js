'use strict';

// The async context. V8 carries it across promises, and each of our queues across its callbacks.

const {
  getContinuationPreservedEmbedderData: getContext,
  setContinuationPreservedEmbedderData: setContext,
} = binding('scheduler').extras();

module.exports = { getContext, setContext };
