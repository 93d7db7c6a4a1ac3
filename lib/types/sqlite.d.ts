// SQLite. A number among the results is its code.

type NativeDatabase = { readonly brand: 'Database' };
type NativeStatement = { readonly brand: 'Statement' };
type NativeSqlSession = { readonly brand: 'SqlSession' };
type NativeBackup = { readonly brand: 'Backup' };

interface Bindings {
  sqlite: {
    create(host: (call: number, ...args: any[]) => unknown): NativeDatabase;
    open(
      db: NativeDatabase, location: string | Uint8Array, file: string | Uint8Array,
      readOnly: boolean,
    ): number;
    close(db: NativeDatabase): void;
    lastError(db: NativeDatabase): [code: number, message: string];
    describeCode(code: number): string;
    exec(db: NativeDatabase, sql: string): number;
    configure(db: NativeDatabase, option: number, on: boolean): number;
    setTimeout(db: NativeDatabase, ms: number): number;
    limit(db: NativeDatabase, limit: number, value: number): number;
    inTransaction(db: NativeDatabase): boolean;
    location(db: NativeDatabase, schema: string): string | undefined;
    loadExtension(db: NativeDatabase, path: string, entry?: string): string | undefined;
    serialize(db: NativeDatabase, schema: string): Uint8Array | number;
    deserialize(db: NativeDatabase, schema: string, image: Uint8Array): number;
    define(
      db: NativeDatabase, name: string, arity: number, flags: number, kind: number, id: number,
      big: boolean,
    ): number;
    setAuthorizing(db: NativeDatabase, on: boolean): number;
    setTracing(db: NativeDatabase, on: boolean): number;
    createSession(db: NativeDatabase, schema: string, table?: string): NativeSqlSession | number;
    closeSession(session: NativeSqlSession): void;
    changes(session: NativeSqlSession, asPatch: boolean): Uint8Array | number;
    applyChanges(db: NativeDatabase, changes: Uint8Array): number;
    startBackup(
      target: NativeDatabase, targetSchema: string, source: NativeDatabase, sourceSchema: string,
    ): NativeBackup | undefined;
    stepBackup(
      backup: NativeBackup, pages: number,
      done: (outcome: [code: number, total: number, remaining: number]) => void,
    ): void;
    finishBackup(backup: NativeBackup): void;
    constants(): [string, number][];
  };
  sqliteStatement: {
    prepare(db: NativeDatabase, sql: string): NativeStatement | number | undefined;
    close(statement: NativeStatement): void;
    parameterNames(statement: NativeStatement): (string | undefined)[];
    reset(statement: NativeStatement, unbind: boolean): number;
    bind(statement: NativeStatement, index: number, value: unknown): number;
    rows(
      statement: NativeStatement, most: number, big: boolean, asArrays: boolean,
    ): object[] | number | bigint;
    run(statement: NativeStatement): [changes: bigint, lastRowId: bigint] | number;
    columns(statement: NativeStatement): (string | undefined)[][];
    sql(statement: NativeStatement, expanded: boolean): string | undefined;
    counter(statement: NativeStatement, counter: number, reset: boolean): number;
  };
}
