interface Bindings {
  charset: {
    open(name: string, fatal: boolean): object | undefined;
    decode(converter: object, input: Uint8Array, last: boolean): string | undefined;
  };
}
