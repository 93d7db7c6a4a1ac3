declare namespace CommonJs {
  interface Module {
    id: string;
    path: string;
    exports: any;
    filename: string | null;
    loaded: boolean;
    children: Module[];
    paths?: string[];
    load(this: Module, filename: string): void;
    require(this: Module, id: string): any;
    _compile(this: Module, source: string, filename: string, format?: string): unknown;
  }

  interface ResolveOptions {
    paths?: string[];
    conditions?: Iterable<string>;
  }

  interface ModuleConstructor {
    new (id?: string, parent?: Module | null): Module;
    prototype: Module;
    _cache: Record<string, Module>;
    _pathCache: Record<string, string>;
    _extensions: Record<string, (module: Module, filename: string) => void>;
    globalPaths: string[];
    wrapper: string[];
    wrap(source: string): string;
    runMain(main?: string): void;
    /** 0 for a file, 1 for a directory, negative for nothing. */
    _stat(path: string): number;
    _findPath(
      request: string,
      paths: string[] | null,
      isMain?: boolean,
      conditions?: Iterable<string>,
    ): string | false;
    _nodeModulePaths(from: string): string[];
    _resolveLookupPaths(request: string, parent?: Partial<Module> | null): string[] | null;
    _resolveFilename(
      request: string,
      parent?: Module | null,
      isMain?: boolean,
      options?: ResolveOptions,
    ): string;
    _load(request: string, parent?: Module | null, isMain?: boolean): any;
    _initPaths(): void;
    _preloadModules(requests: string[]): void;
  }
}
