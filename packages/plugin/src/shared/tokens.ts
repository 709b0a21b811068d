/** OpenCode never asks for more output than this, whatever the model allows. */
const MAX_OUTPUT = 32_000;
const MAX_RESERVED = 20_000;

export interface ModelLimit {
  context: number;
  input?: number;
  output: number;
}

export interface TokenUsage {
  input: number;
  output: number;
  total?: number;
  cache: { read: number; write: number };
}

/** The size at which OpenCode compacts. 0 when the model's limit is unknown. */
export function usableTokens({ context, input, output }: ModelLimit): number {
  if (!context) return 0;

  const room = Math.min(output, MAX_OUTPUT) || MAX_OUTPUT;
  const usable = input ? input - Math.min(room, MAX_RESERVED) : context - room;
  return Math.max(0, usable);
}

export function usedTokens(tokens: TokenUsage | undefined): number {
  if (!tokens) return 0;

  return tokens.total || tokens.input + tokens.output + tokens.cache.read + tokens.cache.write;
}
