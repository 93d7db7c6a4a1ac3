interface Bindings {
  caller: { nearestUserScript(): string };
}
