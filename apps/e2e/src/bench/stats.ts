/** The value below which `share` of the samples lie, interpolated between neighbours. */
export function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  const [low = Number.NaN, high = low] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return low + (high - low) * (at % 1);
}

export function median(samples: readonly number[]): number {
  return quantile(samples, 0.5);
}

export function mean(samples: readonly number[]): number {
  return samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
}

/**
 * The two samples between which the true median lies, 95 times in 100 or more, whatever the distribution.
 * Undefined for fewer than six samples, which cannot say that much.
 */
export function medianInterval(samples: readonly number[]): [low: number, high: number] | undefined {
  const sorted = samples.toSorted((a, b) => a - b);
  // The count of samples below the true median is that of heads in as many tosses of a coin.
  let [rank, chance, tail] = [0, 0.5 ** sorted.length, 0];
  while (tail + chance <= 0.025) {
    tail += chance;
    chance *= (sorted.length - rank) / ++rank;
  }
  const [low, high] = [sorted[rank - 1], sorted[sorted.length - rank]];
  return low === undefined || high === undefined ? undefined : [low, high];
}
