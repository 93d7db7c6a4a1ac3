interface Bindings {
  pool: { finishWrites(): void };
}
