// Measures runtimes in turn, so that a change in the machine's load falls on all of them alike.
import { WrongResult } from './measure.mjs';
import { median } from './statistics.mjs';

/**
 * Returns, by runtime name, {samples, median, peakKiB} or {error}. The first round measures memory
 * and warms the file cache; `settings.runs` timed rounds follow, each led by another runtime.
 */
export async function measureInTurn(label, subject, runtimes, settings) {
  console.error(`measuring ${label}`);
  const results = Object.fromEntries(runtimes.map(({ name }) => [name, { samples: [] }]));
  for (let round = 0; round <= settings.runs; round++) {
    for (let turn = 0; turn < runtimes.length; turn++) {
      const runtime = runtimes[(round + turn) % runtimes.length];
      const result = results[runtime.name];
      if (result.error) continue;
      try {
        if (round === 0) result.peakKiB = await subject.peakMemory(runtime, settings);
        else result.samples.push(await subject.sample(runtime, settings));
      } catch (error) {
        if (!(error instanceof WrongResult)) throw error;
        results[runtime.name] = { error: error.message };
        console.error(`${runtime.title} failed ${label}: ${error.message}`);
      }
    }
  }
  for (const result of Object.values(results)) {
    if (!result.error) result.median = median(result.samples);
  }
  return results;
}
