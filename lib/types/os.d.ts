interface Bindings {
  os: {
    hostname(): string | number;
    homedir(): string | number;
    uname(): [type: string, release: string, version: string, machine: string] | number;
    capacity(): [totalMemory: number, freeMemory: number, parallelism: number];
    uptime(): number;
    loadAverages(): number[];
    cpus(): [model: string, speed: number, times: number[]][];
    interfaces(): [
      name: string, address: string, netmask: string, mac: number[], internal: boolean,
      scope: number,
    ][] | number;
    currentAccount(): [uid: number, gid: number, texts: number[][]] | number;
    getPriority(pid: number): [status: number, priority: number];
    setPriority(pid: number, priority: number): number;
  } & Record<'errors' | 'signals' | 'loaderFlags' | 'libuvConstants', () => [string, number][]>;
}
