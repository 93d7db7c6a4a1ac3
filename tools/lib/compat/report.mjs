// Sums up a finished run: as text, as a Markdown table by area, and as JSON.
import { markdownTable } from '../markdown.mjs';

const JSON_VERSION = 1;

/** A case that timed out or skipped itself has failed. */
function tally(results) {
  const passed = results.filter(({ status }) => status === 'pass').length;
  return { passed, failed: results.length - passed };
}

function tallyAreas(results) {
  const groups = Map.groupBy(results, ({ area }) => area);
  return [...groups.keys()].sort().map((area) => ({ area, ...tally(groups.get(area)) }));
}

export function formatMarkdown(results) {
  const rows = [...tallyAreas(results), { area: 'Total', ...tally(results) }];
  return markdownTable([
    ['Area', 'Passed', 'Cases', 'Rate'],
    ...rows.map(({ area, passed, failed }) => {
      // Rounded down, so that only a full pass shows as 100%.
      const rate = Math.floor(1000 * passed / (passed + failed)) / 10;
      return [area, passed, passed + failed, `${rate.toFixed(1)}%`];
    }),
  ]);
}

export function formatJson(results, { suiteName, command }) {
  const report = {
    version: JSON_VERSION,
    suite: suiteName,
    command,
    ...tally(results),
    areas: tallyAreas(results),
    results,
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}

export function formatSummary(results, { expectations }) {
  const { passed, failed } = tally(results);
  const lines = [];
  if (failed > 0 && tallyAreas(results).length > 1) lines.push(`\n${formatMarkdown(results)}`);
  if (expectations !== undefined) {
    const surprises = tally(results.filter(({ expected }) => !expected));
    lines.push(`known failures: ${failed - surprises.failed}, new failures: ${surprises.failed}, ` +
      `unexpected passes: ${surprises.passed}`);
  }
  return [...lines, `${passed} passed, ${failed} failed`].join('\n');
}
