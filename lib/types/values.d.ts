interface Bindings {
  values: {
    isAnyArrayBuffer(value: unknown): value is ArrayBufferLike;
    isArgumentsObject(value: unknown): boolean;
    isArrayBuffer(value: unknown): value is ArrayBuffer;
    isAsyncFunction(value: unknown): boolean;
    isBigIntObject(value: unknown): boolean;
    isBooleanObject(value: unknown): boolean;
    isBoxedPrimitive(value: unknown): boolean;
    isDate(value: unknown): value is Date;
    isExternal(value: unknown): boolean;
    isGeneratorFunction(value: unknown): boolean;
    isGeneratorObject(value: unknown): boolean;
    isMap(value: unknown): value is Map<unknown, unknown>;
    isMapIterator(value: unknown): boolean;
    isModuleNamespaceObject(value: unknown): boolean;
    isNativeError(value: unknown): value is Error;
    isNumberObject(value: unknown): boolean;
    isPromise(value: unknown): value is Promise<unknown>;
    isProxy(value: unknown): boolean;
    isRegExp(value: unknown): value is RegExp;
    isSet(value: unknown): value is Set<unknown>;
    isSetIterator(value: unknown): boolean;
    isSharedArrayBuffer(value: unknown): value is SharedArrayBuffer;
    isStringObject(value: unknown): boolean;
    isSymbolObject(value: unknown): boolean;
    isWeakMap(value: unknown): boolean;
    isWeakSet(value: unknown): boolean;

    /** The name V8 recorded for the object's constructor, whatever its prototype is now. */
    className(object: object): string;
    /** See base/outline.js. */
    outlineOf(value: unknown): number;
    /** The name of the script that defined a function; undefined for a native one. */
    scriptOf(fn: Function): string | undefined;
    /** Own string and symbol keys without the indices, which a huge array has too many of. */
    namedKeys(object: object, includeHidden: boolean): (string | symbol)[];
    /** State 0 is pending, 1 fulfilled and 2 rejected. */
    promiseState(promise: object): [state: number, result: unknown];
    /** Both are null once revoked; undefined if the value is no proxy. */
    proxyParts(value: unknown): [target: object | null, handler: object | null] | undefined;
    /** What is left in an iterator or a weak collection, flat, without consuming it. */
    previewEntries(object: object): [items: unknown[], arePairs: boolean];
    /** The innermost frames, starting with the caller of this function. */
    stackFrames(count: number):
      [name: string, id: number, script: string, line: number, column: number][];
    /** The line of source, and the column in it, at the top of a captured stack. */
    stackSource(holder: object): [line: string, column: number] | undefined;
  };
}
