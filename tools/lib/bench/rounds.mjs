// Measures runtimes in turn, so that a change in the machine's load falls on all of them alike.
import { WrongResult } from './measure.mjs';
import { median, spread } from './statistics.mjs';

const NOISY_SPREAD = 2;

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
  const measured = Object.values(results).filter(({ error }) => !error);
  for (const result of measured) result.median = median(result.samples);
  const widest = Math.max(...measured.map(({ samples }) => spread(samples)));
  if (widest > NOISY_SPREAD) {
    console.error(`${label} is noisy: the runs of one runtime differ ${widest.toFixed(1)}-fold`);
  }
  return results;
}
