/** `usage` is a malformed request, `refused` a sound one that cannot be granted, `storage` a file problem. */
export type ErrorKind = "usage" | "refused" | "storage";

/** An expected failure. Its message is complete, and is shown to people and models without a stack. */
export class IdumbError extends Error {
  override readonly name: string = "IdumbError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
