export interface Check {
  claim: string;
  /** Empty when the claim holds. */
  failures: string[];
}

const MAX_SHOWN = 10;

/** A failure for each wanted item that `timesOf` does not find exactly once. An empty list proves nothing, so it fails. */
export function eachOnce(claim: string, wanted: readonly string[], timesOf: (item: string) => number): Check {
  const failures = wanted.flatMap((item) => (timesOf(item) === 1 ? [] : [`${timesOf(item)} times: ${item}`]));
  return { claim, failures: wanted.length > 0 ? failures : ["There was nothing to check."] };
}

export function holds(claim: string, isTrue: boolean, otherwise: string): Check {
  return { claim, failures: isTrue ? [] : [otherwise] };
}

export function linesOf({ claim, failures }: Check): string {
  const more = failures.length > MAX_SHOWN ? [`and ${failures.length - MAX_SHOWN} more`] : [];
  const details = [...failures.slice(0, MAX_SHOWN), ...more].map((failure) => failure.replace(/^/gm, "      "));
  return [`${failures.length > 0 ? "FAIL" : "ok  "}  ${claim}`, ...details].join("\n");
}
