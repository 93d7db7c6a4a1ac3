'use strict';

const { invalidArgValue } = require('../../base/errors.js');
const { validateFunction, validateObject, validateOneOf } = require('../../base/validate.js');
const { warnExperimental } = require('../../base/warn-once.js');

const profilers = binding('profilers');

/**
 * @param {Function} constructor
 * @param {{ format?: 'count' | 'summary' }} [options]
 */
function queryObjects(constructor, options = {}) {
  validateFunction(constructor, 'constructor');
  validateObject(options, 'options');
  const { format = 'count' } = options;
  if (format !== 'count' && format !== 'summary') throw invalidArgValue('options.format', format);
  warnExperimental('v8.queryObjects()');
  const heirs = profilers.findHeirs(constructor.prototype);
  if (format === 'count') return heirs.length;
  const { inspect } = require('../../core/inspect/inspect.js');
  return heirs.map((heir) => inspect(heir, { depth: 0 }));
}

/** @param {object} fields */
const bare = (fields) => Object.setPrototypeOf(fields, null);

/** @param {CppSizes} sizes */
function nameSizes([committed, resident, used]) {
  return { committed_size_bytes: committed, resident_size_bytes: resident, used_size_bytes: used };
}

/** @param {'brief' | 'detailed'} [type] */
function getCppHeapStatistics(type = 'detailed') {
  validateOneOf(type, 'type', ['brief', 'detailed']);
  const [total, spaces, typeNames] = profilers.cppHeap(type === 'detailed');
  return bare({
    ...nameSizes(total),
    space_statistics: spaces.map(([name, sizes, pages, [buckets, counts, free]]) => bare({
      name,
      ...nameSizes(sizes),
      page_stats: pages.map((page) => bare(nameSizes(page))),
      free_list_stats: bare({ bucket_size: buckets, free_count: counts, free_size: free }),
    })),
    type_names: typeNames,
    detail_level: type,
  });
}

module.exports = { getCppHeapStatistics, queryObjects };
