'use strict';

// What diagnostics channels and performance observers hear of HTTP/2.

const { channel } = require('../../core/diagnostics/index.js');
const { now } = require('../../prelude/clock.js');
const { startTiming } = require('../../core/perf/observed.js');

/**
 * @param {string} side
 * @param {string[]} names
 */
const channelsOf = (side, names) =>
  Object.fromEntries(names.map((name) => [name, channel(`http2.${side}.stream.${name}`)]));

const STAGES = ['created', 'start', 'error', 'finish', 'close'];
const clientChannels = channelsOf('client', [...STAGES, 'bodyChunkSent', 'bodySent']);
const serverChannels = channelsOf('server', STAGES);

/** The figures of a stream's performance entry. */
class StreamFigures {
  #start = now();
  #publish;
  #detail = {
    bytesRead: 0, bytesWritten: 0, timeToFirstByte: 0, timeToFirstByteSent: 0, timeToFirstHeader: 0,
  };

  /** @param {(detail: object) => void} publish */
  constructor(publish) {
    this.#publish = publish;
  }

  static ifObserved() {
    const publish = startTiming('http2', 'Http2Stream');
    return publish && new StreamFigures(publish);
  }

  noteHeaders() {
    this.#detail.timeToFirstHeader ||= now() - this.#start;
  }

  /** @param {number} size */
  noteRead(size) {
    this.#detail.timeToFirstByte ||= now() - this.#start;
    this.#detail.bytesRead += size;
  }

  /** @param {number} size */
  noteSent(size) {
    this.#detail.timeToFirstByteSent ||= now() - this.#start;
    this.#detail.bytesWritten += size;
  }

  /**
   * @param {number} id
   * @returns {number} How long the stream lasted.
   */
  finish(id) {
    this.#publish({ id, ...this.#detail });
    return now() - this.#start;
  }
}

/** The figures of a session's performance entry. */
class SessionFigures {
  pingRTT = 0;
  streamCount = 0;
  maxConcurrentStreams = 0;
  streamTime = 0;

  #publish = startTiming('http2', 'Http2Session');

  /**
   * @param {boolean} isServer
   * @param {NativeHttp2} engine
   */
  finish(isServer, engine) {
    if (this.#publish === null) return;
    const [framesReceived, framesSent] = binding('http2').frameCounts(engine);
    const { maxConcurrentStreams, pingRTT, streamCount } = this;
    this.#publish({
      framesReceived, framesSent, maxConcurrentStreams, pingRTT, streamCount,
      streamAverageDuration: this.streamTime / (streamCount || 1),
      type: isServer ? 'server' : 'client',
    });
  }
}

module.exports = { SessionFigures, StreamFigures, clientChannels, serverChannels };
