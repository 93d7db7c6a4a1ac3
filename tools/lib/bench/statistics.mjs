export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** How many times the largest value is the smallest, without the outer tenth at each end. */
export function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const outliers = Math.floor(sorted.length / 10);
  return sorted.at(-1 - outliers) / sorted[outliers];
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
