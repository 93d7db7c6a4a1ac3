interface Bindings {
  interruptKey: {
    /**
     * From now on, input is read even during a long callback, and Ctrl-C stops that callback.
     * `listener` runs afterwards. False if the watch could not start.
     */
    watch(listener: (wasStopped: boolean) => void): boolean;
    /** The bytes read in that way. */
    takeInput(): number[];
  };
}
