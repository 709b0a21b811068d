/** The last `limit` characters of a stream. Trimming at twice the limit keeps the cost linear. */
export class Tail {
  private text = "";

  constructor(private readonly limit: number) {}

  add(chunk: string): void {
    this.text += chunk;
    if (this.text.length > this.limit * 2) this.text = this.read();
  }

  read(): string {
    if (this.text.length <= this.limit) return this.text;
    return this.text.slice(this.text.length - this.limit).replace(/^[\udc00-\udfff]/, "");
  }
}
