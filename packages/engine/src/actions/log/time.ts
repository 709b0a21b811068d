/** Such as "2026-01-31 09:05:00", in the user's time zone. */
export function localTime(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);

  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

/** Such as "09:05", in the user's time zone. */
export function clockTime(at: string): string {
  return localTime(new Date(at)).slice(11, 16);
}
