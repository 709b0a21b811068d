const CAPACITY = 512;

/** A map that forgets the key set longest ago. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= CAPACITY) this.delete(this.keys().next().value ?? "");
    return super.set(key, value);
  }
}
