'use strict';

// Starts gyre under a debugger, and speaks the DevTools protocol to it.

const { spawn } = require('node:child_process');
const { EventEmitter, on, once } = require('node:events');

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

/** `said` waits for a match in the child's output, and `ended` gives its status and output. */
function launch(t, args, options) {
  const child = spawn(process.execPath, args, options);
  t.after(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
      child.emit('output');
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  async function said(pattern) {
    for (let isOver = false; ;) {
      const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      if (match) return match;
      if (isOver) throw new Error(`${pattern} is not in:\n${output.stdout}${output.stderr}`);
      isOver = Boolean(await Promise.race([once(child, 'output').then(() => false), ended]));
    }
  }
  const url = async () => (await said(/Debugger listening on (\S+)\n/))[1];
  return { child, ended, said, url, attach: async () => Client.connect(await url()) };
}

module.exports = { launch };
