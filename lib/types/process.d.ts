interface Bindings {
  process: {
    nodeVersion(): string;
    versions(): [string, string][];
    timeZonesVersion(): string;
    cldrVersion(): string;
    libcVersion(): string;
    sharedObjects(): string[];
    pid(): number;
    parentPid(): number;
    execPath(): string;
    cwd(): string | number;
    chdir(directory: string): number;
    title(): string;
    setTitle(title: string): void;
    resourceUsage(threadOnly: boolean): number[];
    heapUsage(): number[];
    residentBytes(): number;
    constrainedMemory(): number;
    availableMemory(): number;
    abort(): never;
    execve(program: string, args: string[], environment: string[]): number;
  };
  lacks: {
    note(message: string): void;
    forgetThoseIn(printed: string): void;
    list(): string[];
  };
  credentials: Record<'getuid' | 'geteuid' | 'getgid' | 'getegid', () => number> &
    Record<'setuid' | 'seteuid' | 'setgid' | 'setegid', (id: number) => number> & {
      userId(name: string): number | undefined;
      userName(id: number): string | undefined;
      groupId(name: string): number | undefined;
      getgroups(): number[];
      setgroups(groups: number[]): number;
      initgroups(user: string, extraGroup: number): number;
      umask(mask: number): number;
    };
  environment: {
    create(onOddValue: () => void): Record<string, string | undefined>;
  };
}
