/** An interface of node:readline, as lib/ sees it. */
interface ReadlineInterface {
  input: any;
  output: any;
  terminal: boolean;
  line: string;
  cursor: number;
  completer: any;
  crlfDelay: number;
  tabSize: number;
  escapeCodeTimeout: number;
  /** False while the keys being read are followed by others of the same chunk. */
  isCompletionEnabled: boolean;
  paused?: boolean;
  closed?: boolean;
  historyManager: import('../tools/readline/history.js').History;
  _prompt: string;

  readonly columns: number;
  history: string[];
  historyIndex: number;
  historySize: number;

  emit(event: string, ...args: unknown[]): boolean;
  on(event: string, listener: (...args: any[]) => void): unknown;
  once(event: string, listener: (...args: any[]) => void): unknown;
  removeListener(event: string, listener: (...args: any[]) => void): unknown;
  listenerCount(event: string): number;

  setPrompt(prompt: string): void;
  getPrompt(): string;
  prompt(preserveCursor?: boolean): void;
  close(): void;
  pause(): unknown;
  resume(): unknown;
  write(data: any, key?: import('../tools/readline/keys.js').Key): void;
  clearLine(): void;
  getCursorPos(): import('../tools/readline/screen.js').Position;
  [Symbol.asyncIterator](): AsyncIterableIterator<string>;
  [Symbol.dispose](): void;

  _writeToOutput(text: string): void;
  /** Returns the mode that it replaced. */
  _setRawMode(isRaw: boolean): boolean;
  _refreshLine(): void;
  _insertString(text: string): void;
  _ttyWrite(text: unknown, key?: import('../tools/readline/keys.js').Key): void;
  _normalWrite(chunk: any): void;
  /** Whether input that starts with a newline only completes the CR LF that the last began. */
  _endsReturn(endsWithReturn: boolean, startsWithNewline: boolean): boolean;
  _addHistory(): string;
  _line(): void;
  _onLine(line: string): void;
  _onEnd(): void;
  _abort(keyName: string): void;
}

/** A tty.ReadStream or tty.WriteStream. */
interface TerminalStream extends NetSocket {
  isRaw: boolean;
  isTTY: boolean;
  columns: number;
  rows: number;
  write(text: string, callback?: Function): boolean;
}
