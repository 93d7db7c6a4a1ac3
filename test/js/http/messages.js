'use strict';

// Makes what one side of a connection sends, from a seed: mostly valid, often odd, often damaged.

const ODD_BYTES = [...'\0\x01\t\n\r\f "\\,;:=@?#%/0aG\x7f\x80\xff', '\r\n', '\r\n '];

class Messages {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1;
  }

  below(limit) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 8) % limit;
  }

  pick(...choices) {
    return choices[this.below(choices.length)];
  }

  /** One time in `odds`, gives one of the rare choices. */
  mostly(odds, usual, ...rare) {
    return this.below(odds) === 0 ? this.pick(...rare) : usual;
  }

  several(most, make, separator = '') {
    return Array.from({ length: this.below(most + 1) }, make).join(separator);
  }

  lineEnd() {
    return this.mostly(120, '\r\n', '\n', '\r', '\r\r\n', ' \r\n');
  }

  list(...items) {
    const separator = this.mostly(3, ', ', ',', ' , ', ',\t', '\t,', ',,', ' ', ';');
    return [this.several(2, () => this.pick(...items), separator), this.pick(...items)]
      .filter(Boolean).join(separator);
  }

  field(name, value) {
    const spelling = this.mostly(4, name, name.toLowerCase(), name.toUpperCase());
    const colon = this.mostly(10, ': ', ':', ':\t', ':  ', ' : ');
    return `${spelling}${colon}${value}${this.mostly(10, '', ' ', '\t', '  ')}${this.lineEnd()}`;
  }

  anyField() {
    const options = () =>
      this.list('close', 'keep-alive', 'Upgrade', 'Close', 'closed', 'x', '"a"');
    const [name, value] = this.pick(
      () => [this.mostly(6, 'Connection', 'Proxy-Connection', 'Connections'), options()],
      () => ['Upgrade', this.mostly(5, 'websocket', '')],
      () => ['X-Any', this.pick('a', '', 'a b', '\xe9', 'a\tb', 'a'.repeat(this.below(300)))],
      () => ['Accept', this.mostly(6, '*/*', 'a\x01b', 'a\x7f', 'a\r\n b', '\r\n\tb')],
      () => this.mostly(4, ['Content-Type', 'a/b'], this.coding(), this.length(3)),
    )();
    return this.field(name, value);
  }

  coding() {
    return ['Transfer-Encoding', this.mostly(3, 'chunked', 'Chunked', '',
      this.list('chunked', 'gzip', 'gzip;a=1', 'chunked;a=1', 'xchunked', 'identity'),
      `${this.list('gzip', 'gzip;a="b,c"', 'br')}, chunked`)];
  }

  length(size) {
    return ['Content-Length', this.mostly(6, size, `00${size}`, `+${size}`, `${size}, ${size}`, '',
      `${size} 1`, `0x${size}`, '-1', '18446744073709551615', '18446744073709551616')];
  }

  chunk(data) {
    const size = data.length.toString(16);
    const extensions = this.mostly(3, '', this.several(2, () => this.pick(
      ';a', ';a=b', ';a="b c"', ';a="\\""', ';a=', ';=b', ';', '; a', ';a =b', ';a="b"c', ';a=b"c"',
      ';a="\xe9"')));
    const written = this.mostly(12, size, `000${size}`, size.toUpperCase(), `${size} `, '',
      `1${'0'.repeat(16)}`);
    return `${written}${extensions}${this.lineEnd()}${data && data + this.lineEnd()}`;
  }

  message(startLine) {
    const data = () => 'abcdefghijklm'.slice(this.below(13));
    const text = data();
    const [framing, body] = this.pick(
      () => ['', ''],
      () => [this.field(...this.length(text.length)), text],
      () => [this.field(...this.coding()), this.several(2, () => this.chunk(data())) +
        this.chunk('') + this.mostly(3, '', this.anyField()) + this.lineEnd()],
    )();
    const others = () => this.several(2, () => this.anyField());
    return `${this.mostly(15, '', '\r\n', '\n')}${startLine}${this.lineEnd()}` +
      `${others()}${framing}${others()}${this.lineEnd()}${body}`;
  }

  version() {
    return this.mostly(5, 'HTTP/1.1', 'HTTP/1.0', 'HTTP/1.0', 'HTTP/2.0', 'HTTP/0.9', 'HTTP/1.2');
  }

  request() {
    const method = this.mostly(8, this.pick('GET', 'POST'), 'PUT', 'M-SEARCH', 'CONNECT', 'get');
    const target = this.mostly(4, '/a', '*', '/a?b?c#d#e', 'http://u:p@a:1/b', 'http://a?b', 'a:1',
      'http://[::1]', 'http://a@b@c/', 'http://a#b', '/{"|}', '/\xe9');
    const space = () => this.mostly(20, ' ', '  ');
    const version = this.mostly(30, `${space()}${this.version()}`, '');
    return this.message(`${method}${space()}${target}${version}`);
  }

  response() {
    const status = this.mostly(3, 200, 100, 101, 103, 150, 204, 205, 304, 404, 20, 2000, '099');
    return this.message(`${this.version()} ${status}${this.mostly(5, ' OK', '', ' ', '  a\x01 ')}`);
  }

  damage(text) {
    const at = this.below(text.length);
    const [before, after] = [text.slice(0, at), text.slice(at)];
    const odd = this.pick(...ODD_BYTES);
    return this.pick(before + odd + after, before + odd + after.slice(1), before + after.slice(1));
  }

  /** The pieces in which `text` arrives. */
  cut(text) {
    const longest = this.pick(text.length * 9, 40, 3);
    const pieces = [];
    for (let at = 0; at < text.length;) pieces.push(text.slice(at, at += 1 + this.below(longest)));
    return pieces;
  }
}

function generate(seed) {
  const messages = new Messages(seed);
  const isRequest = seed % 2 === 0;
  const make = () => (isRequest ? messages.request() : messages.response());
  const whole = make() + messages.several(1, make);
  return {
    isRequest,
    pieces: messages.cut(messages.below(3) === 0 ? messages.damage(whole) : whole),
    method: messages.mostly(8, 'GET', 'HEAD'),
    options: {
      httpValidation: messages.mostly(4, 'strict', 'relaxed', 'insecure'),
      maxHeaderSize: messages.mostly(8, undefined, 60, 200),
    },
  };
}

module.exports = { generate };
