/** A copy of plain data with each of its strings changed, in a fixed order. What is unchanged is shared, not copied. */
export function mapStrings<T>(data: T, change: (text: string) => string): T {
  if (typeof data === "string") return change(data) as T;

  if (Array.isArray(data)) {
    const items = data.map((item) => mapStrings(item, change));
    return items.some((item, at) => item !== data[at]) ? (items as T) : data;
  }
  if (!isPlainObject(data)) return data;

  let copy = data;
  for (const [key, field] of Object.entries(data)) {
    const changed = mapStrings(field, change);
    if (!Object.is(changed, field)) copy = { ...copy, [key]: changed };
  }
  return copy;
}

export function stringsIn(data: unknown): string[] {
  const strings: string[] = [];

  mapStrings(data, (text) => {
    strings.push(text);
    return text;
  });
  return strings;
}

function isPlainObject<T>(data: T): data is T & object {
  return Object.prototype.toString.call(data) === "[object Object]";
}
