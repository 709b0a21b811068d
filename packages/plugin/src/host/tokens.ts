import type { MessageInfo, ModelLimit } from "./types.js";

/** The host never asks for more output than this, whatever the model allows. */
const MAX_OUTPUT = 32_000;
const MAX_RESERVED = 20_000;

/** The size at which the host compacts. 0 when the model's limit is unknown. */
export function usableTokens({ context, input, output }: ModelLimit): number {
  const room = Math.min(output, MAX_OUTPUT) || MAX_OUTPUT;
  return context ? Math.max(0, input ? input - Math.min(room, MAX_RESERVED) : context - room) : 0;
}

export function usedTokens({ tokens }: MessageInfo): number {
  return tokens ? tokens.total || tokens.input + tokens.output + tokens.cache.read + tokens.cache.write : 0;
}
