/** The part that the module loader uses. TypeScript describes it only along with the DOM. */
declare namespace WebAssembly {
  class Module {
    constructor(bytes: ArrayBuffer | ArrayBufferView, options?: object);
    static imports(module: Module): { module: string; name: string; kind: string }[];
    static exports(module: Module): { name: string; kind: string }[];
  }

  class LinkError extends Error {}

  class Instance {
    constructor(module: Module, imports: Record<string, object>);
    exports: Record<string, unknown>;
  }
}
