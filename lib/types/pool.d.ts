interface Bindings {
  pool: { finishWrites(asNode: boolean): void };
}
