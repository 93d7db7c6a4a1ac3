// Decides from a soak's samples whether anything piles up.
import { median } from '../bench/statistics.mjs';

const KIB = 1024;

/** How far each figure may rise between the middle third of the run and the last. */
const MEASURES = [
  { key: 'rss', name: 'resident memory', unit: KIB, allowed: 4096 * KIB },
  { key: 'heapUsed', name: 'JavaScript heap', unit: KIB, allowed: 256 * KIB },
  { key: 'external', name: 'buffers', unit: KIB, allowed: 256 * KIB },
  { key: 'descriptors', name: 'descriptors', unit: 1, allowed: 0 },
];

export const FEWEST_SAMPLES = 3;

/** Gives `{flat, text}` for each figure. The first third is left out, as the program warms up. */
export function judge(samples) {
  const third = Math.floor(samples.length / 3);
  const parts = [samples.slice(-2 * third, -third), samples.slice(-third)];
  return MEASURES.map(({ key, name, unit, allowed }) => {
    const [before, after] = parts.map((part) => median(part.map((sample) => sample[key])));
    const show = (value) => `${Math.round(value / unit)}${unit === KIB ? ' KiB' : ''}`;
    const flat = after - before <= allowed;
    return {
      flat,
      text: `${name}: ${show(before)}, then ${show(after)}: ${flat ? 'flat' : 'GROWS'}`,
    };
  });
}
