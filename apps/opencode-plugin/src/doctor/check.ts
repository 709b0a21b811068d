/** What one look found. With a `fix`, it is a finding. */
export type Check = { message: string; fix?: string };
