'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

test('a domain catches what its timers, ticks and I/O callbacks throw', () => {
  const { lines, status } = runAlone(() => {
    const domain = require('node:domain').create();
    domain.on('error', (error) => console.log(error.message, error.domain === domain));
    const fail = (message) => () => {
      throw new Error(message);
    };
    domain.run(() => {
      process.nextTick(fail('tick'));
      setTimeout(fail('timer'), 1);
      require('node:fs').stat('.', fail('io'));
    });
  });
  assert.deepEqual([lines.sort(), status], [['io true', 'tick true', 'timer true'], 0]);
});

test('an error in a handler goes to the domain around it', () => {
  const { lines } = runAlone(() => {
    const { create } = require('node:domain');
    const outer = create().on('error', (error) => console.log('outer', error.message));
    const inner = create().on('error', () => {
      throw new Error('again');
    });
    outer.run(() => inner.run(() => {
      throw new Error('first');
    }));
  });
  assert.deepEqual(lines, ['outer again']);
});

test('error events of members and intercepted errors reach the domain', () => {
  const { lines } = runAlone(() => {
    const EventEmitter = require('node:events');
    const domain = require('node:domain').create();
    domain.on('error', (error) => console.log(error.message, error.domainThrown));
    domain.run(() => new EventEmitter()).emit('error', new Error('implicit'));
    const added = new EventEmitter();
    domain.add(added);
    added.emit('error', new Error('explicit'));
    const callback = domain.intercept((value) => console.log(value, process.domain === domain));
    callback(new Error('intercepted'));
    callback(null, 'value');
  });
  assert.deepEqual(lines, ['implicit false', 'explicit false', 'intercepted false', 'value true']);
});

test('an error outside every domain is still fatal', () => {
  const { stderr, status } = runAlone(() => {
    require('node:domain').create().on('error', () => {}).run(() => {});
    throw new Error('outside');
  });
  assert.match(stderr, /Error: outside/);
  assert.equal(status, 1);
});

test('a domain cannot be its own member, which would make a loop of owners', () => {
  const { lines } = runAlone(() => {
    const domain = require('node:domain').create();
    domain.add(domain);
    console.log(domain.members.length);
  });
  assert.deepEqual(lines, ['0']);
});

test('a callback runs in only the domain that was innermost when it was scheduled', () => {
  const { lines } = runAlone(() => {
    const { create } = require('node:domain');
    process.on('uncaughtException', ({ message }) => console.log('process', message));
    create().on('error', () => console.log('outer')).run(() => create().run(() => {
      setImmediate(() => {
        throw new Error('late');
      });
    }));
  });
  assert.deepEqual(lines, ['process late']);
});
