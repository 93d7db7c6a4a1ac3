interface Bindings {
  addons: {
    attach(services: Function[]): void;
    /** A string is the reason why the library cannot be used. */
    open(path: string, flags: number): object | string;
    start(library: object, url: string, exports: object): unknown;
  };
}
