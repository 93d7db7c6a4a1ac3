// The environment that cases run in.

/** Variables by which the caller's shell would change what a runtime does or prints. */
const DISTURBING = /^(NODE_.*|FORCE_COLOR|NO_COLOR|.*_proxy)$/i;

export const caseEnvironment =
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !DISTURBING.test(name)));
