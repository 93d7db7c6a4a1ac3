// What searches found. docs/ci.md describes it, as it is written to a JSON report.

declare namespace Explore {
  interface Finding {
    kind: 'race' | 'chance' | 'plain';
    test?: string;
    file?: string;
    site?: string;
    explanation: string[];
    /** The saved file's path, and the command that replays it. */
    schedule?: string;
    replay?: string;
    debug?: string;
  }

  /** A test file, a script or a command. */
  interface Searched {
    name: string;
    shards: string[];
    schedules: number;
    completeUpTo: number;
    /** Single deviations. */
    tried: number;
    left: number;
    seconds: number;
    ended: 'finished' | 'failure' | 'time' | 'interrupted' | 'refused' | 'unstarted';
    /** Why the search cannot vouch for it. */
    problem?: string;
    findings: Finding[];
  }

  interface Report {
    programs: Searched[];
    outcomes: { stdout: string; exitCode: number; runs: number; testFile?: string }[];
    uncontrolled: { what: string; site: string }[];
  }
}
