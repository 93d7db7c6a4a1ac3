'use strict';

// Entries for fetched resources, from the Fetch Standard's "fetch timing info".

const { CONSTRUCTING, PerformanceEntry, exposeFields } = require('./entries.js');

/** What the Resource Timing standard counts for the headers of any response. */
const HEADER_BYTES = 300;

class PerformanceResourceTiming extends PerformanceEntry {}

/**
 * @param {Record<string, any>} timing
 * @param {Record<string, any>} response
 */
function resourceFields(timing, { initiatorType, cacheMode, body, status, deliveryType }) {
  const connection = timing.finalConnectionTimingInfo;
  const bodyBytes = cacheMode === 'validated' ? 0 : timing.encodedBodySize;
  return {
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    finalResponseHeadersStart: timing.finalNetworkResponseStartTime,
    firstInterimResponseStart: timing.firstInterimNetworkResponseStartTime ?? 0,
    responseStart:
      timing.firstInterimNetworkResponseStartTime || timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize: cacheMode === 'local' ? 0 : bodyBytes + HEADER_BYTES,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
    deliveryType,
    responseStatus: status,
    renderBlockingStatus: timing.renderBlocking ? 'blocking' : 'non-blocking',
    contentType: body?.contentType ?? '',
    contentEncoding: body?.contentEncoding ?? '',
  };
}

/**
 * @param {string} url
 * @param {Record<string, any>} timing
 * @param {Record<string, any>} response
 */
function resourceEntry(url, timing, response) {
  return new PerformanceResourceTiming(CONSTRUCTING, {
    name: url,
    entryType: 'resource',
    startTime: timing.startTime,
    duration: timing.endTime - timing.startTime,
    ...resourceFields(timing, response),
  });
}

exposeFields(PerformanceResourceTiming, Object.keys(resourceFields({}, {})));

module.exports = { PerformanceResourceTiming, resourceEntry };
