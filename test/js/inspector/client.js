'use strict';

// Starts gyre under a debugger, and speaks the DevTools protocol to it.

const { EventEmitter, on, once } = require('node:events');
const { launch } = require('../launch.js');

class Client {
  #socket;
  #lastId = 0;
  #messages = new EventEmitter();
  #events = on(this.#messages, 'event');
  /** Each script that has been announced, by id. */
  scripts = new Map();

  static async connect(url) {
    const client = new Client();
    client.#socket = new WebSocket(url);
    client.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const { id, method, params } = message;
      if (method === 'Debugger.scriptParsed') client.scripts.set(params.scriptId, params);
      client.#messages.emit(id ?? 'event', message);
    };
    await once(client.#socket, 'open');
    return client;
  }

  async send(method, params, sessionId) {
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, params, sessionId }));
    const [{ result, error }] = await once(this.#messages, id);
    if (error) throw new Error(error.message);
    return result;
  }

  /** The parameters of the next event of that name. Earlier events are dropped. */
  async next(method) {
    for (;;) {
      const { value: [event] } = await this.#events.next();
      if (event.method === method) return event.params;
    }
  }

  /** Waits for a pause, and adds its place as `url` and `line`, which counts from 1. */
  async paused() {
    const pause = await this.next('Debugger.paused');
    const { scriptId, lineNumber } = pause.callFrames[0].location;
    return { ...pause, url: this.scripts.get(scriptId).url, line: lineNumber + 1 };
  }

  async begin() {
    await this.send('Runtime.enable');
    await this.send('Debugger.enable');
    await this.send('Debugger.setAsyncCallStackDepth', { maxDepth: 8 });
    await this.send('Runtime.runIfWaitingForDebugger');
  }

  /** Lets a paused program run to its end, and leaves. */
  async finish() {
    await this.send('Debugger.resume');
    while ((await this.next('Runtime.executionContextDestroyed')).executionContextId !== 1);
    this.close();
  }

  close() {
    this.#socket.close();
  }
}

function debug(t, args, options) {
  const gyre = launch(t, args, options);
  // A process that is held for a debugger hears no other signal.
  t.after(() => gyre.child.kill('SIGKILL'));
  const url = async () => (await gyre.said(/Debugger listening on (\S+)\n/))[1];
  async function attach() {
    const client = await Client.connect(await url());
    t.after(() => client.close());
    return client;
  }
  return { ...gyre, url, attach };
}

module.exports = { debug };
