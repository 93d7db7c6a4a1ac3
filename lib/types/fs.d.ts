declare namespace FsBinding {
  type Path = string | Uint8Array;
  /** A string is written as UTF-8. */
  type Data = string | ArrayBufferView;
  /** -1 stands for the descriptor's own position. */
  type Position = number | bigint;

  /**
   * With a callback the work goes to the pool, and without one it is done at once. Either way the
   * outcome is a T or a negative libuv code.
   */
  type Operation<Args extends unknown[], T = number> = (
    ...args: [...Args, callback?: (outcome: T | number) => void]
  ) => T | number;

  /** Name, UV_DIRENT_* type, name, type and so on. */
  type Entries = (string | number)[];
  /** The ten plain fields of Stats, then seconds and nanoseconds for each of the four times. */
  type StatFields = number[] | bigint[];
  /** A failure after the file was opened. */
  type LateFailure = { errno: number; syscall: string };
  /** A file left open because it is too large, or not a regular file (size 0). */
  type Unread = { fd: number; size: number };
  type Contents = string | ArrayBuffer | LateFailure | Unread;

  interface Watcher {
    readonly watcher: unique symbol;
  }
}

interface Bindings {
  // Where `raw` is set, a name comes back with one character for each byte, not as UTF-8.
  fs: {
    constants(): [name: string, value: number][];

    open: FsBinding.Operation<[path: FsBinding.Path, flags: number, mode: number]>;
    close: FsBinding.Operation<[fd: number]>;
    read: FsBinding.Operation<
      [fd: number, into: ArrayBufferView, offset: number, length: number, at: FsBinding.Position]
    >;
    write: FsBinding.Operation<
      [fd: number, from: ArrayBufferView, offset: number, length: number, at: FsBinding.Position]
    >;
    writeText: FsBinding.Operation<[fd: number, text: string, at: FsBinding.Position]>;
    readv: FsBinding.Operation<[fd: number, into: ArrayBufferView[], at: FsBinding.Position]>;
    writev: FsBinding.Operation<[fd: number, from: ArrayBufferView[], at: FsBinding.Position]>;
    fsync: FsBinding.Operation<[fd: number]>;
    fdatasync: FsBinding.Operation<[fd: number]>;
    ftruncate: FsBinding.Operation<[fd: number, length: number]>;

    readFile: FsBinding.Operation<
      [path: FsBinding.Path, flags: number, asText: boolean, sizeLimit: number],
      FsBinding.Contents
    >;
    writeFile: FsBinding.Operation<
      [path: FsBinding.Path, flags: number, mode: number, data: FsBinding.Data],
      FsBinding.LateFailure
    >;
    copyFile: FsBinding.Operation<[from: FsBinding.Path, to: FsBinding.Path, flags: number]>;

    access: FsBinding.Operation<[path: FsBinding.Path, mode: number]>;
    /** Only the mode of what stat() gives. */
    modeOf: FsBinding.Operation<[path: FsBinding.Path]>;
    stat: FsBinding.Operation<[path: FsBinding.Path, bigint: boolean], FsBinding.StatFields>;
    lstat: FsBinding.Operation<[path: FsBinding.Path, bigint: boolean], FsBinding.StatFields>;
    fstat: FsBinding.Operation<[fd: number, bigint: boolean], FsBinding.StatFields>;
    statfs: FsBinding.Operation<[path: FsBinding.Path, bigint: boolean], number[] | bigint[]>;
    chmod: FsBinding.Operation<[path: FsBinding.Path, mode: number]>;
    fchmod: FsBinding.Operation<[fd: number, mode: number]>;
    chown: FsBinding.Operation<[path: FsBinding.Path, uid: number, gid: number]>;
    lchown: FsBinding.Operation<[path: FsBinding.Path, uid: number, gid: number]>;
    fchown: FsBinding.Operation<[fd: number, uid: number, gid: number]>;
    utime: FsBinding.Operation<[path: FsBinding.Path, atime: number, mtime: number]>;
    lutime: FsBinding.Operation<[path: FsBinding.Path, atime: number, mtime: number]>;
    futime: FsBinding.Operation<[fd: number, atime: number, mtime: number]>;

    rename: FsBinding.Operation<[from: FsBinding.Path, to: FsBinding.Path]>;
    link: FsBinding.Operation<[existing: FsBinding.Path, path: FsBinding.Path]>;
    symlink: FsBinding.Operation<[target: FsBinding.Path, path: FsBinding.Path]>;
    unlink: FsBinding.Operation<[path: FsBinding.Path]>;
    readlink: FsBinding.Operation<[path: FsBinding.Path, raw: boolean], string>;
    realpath: FsBinding.Operation<[path: FsBinding.Path, raw: boolean], string>;

    mkdir: FsBinding.Operation<[path: FsBinding.Path, mode: number]>;
    mkdtemp: FsBinding.Operation<[prefix: FsBinding.Path, raw: boolean], string>;
    rmdir: FsBinding.Operation<[path: FsBinding.Path]>;
    /** Sorted by name. A recursive listing goes breadth first and gives relative paths. */
    scandir: FsBinding.Operation<
      [path: FsBinding.Path, recursive: boolean, raw: boolean],
      FsBinding.Entries
    >;
    /** The next entries of a directory opened with open(); none at its end. */
    readEntries: FsBinding.Operation<[fd: number, count: number, raw: boolean], FsBinding.Entries>;
  };

  fsWatch: {
    watch(
      path: FsBinding.Path,
      raw: boolean,
      onEvent: (status: number, renamed: boolean, name: string) => void,
    ): FsBinding.Watcher | number;
    poll(
      path: FsBinding.Path,
      interval: number,
      bigint: boolean,
      onChange: (status: number, now: FsBinding.StatFields, before: FsBinding.StatFields) => void,
    ): FsBinding.Watcher | number;
    setRef(watcher: FsBinding.Watcher, ref: boolean): void;
    close(watcher: FsBinding.Watcher): void;
  };
}
