import { isTerminal, neutralised } from "./print.js";

/** Whether a person is there to answer. Some CI services give their jobs a terminal. */
export function canAsk(): boolean {
  return process.stdin.isTTY === true && isTerminal(process.stdout) && !process.env.CI;
}

/** Gives the indexes of what the user picked, and none if they cancel. Nothing is ticked at first. */
export async function pickFromList(heading: string, items: { title: string; details: string[] }[]): Promise<number[]> {
  // Loaded only now, since no other command needs it.
  const { multiselect } = await import("@clack/prompts");

  const picked = await multiselect({
    message: neutralised(`${heading}\nPick the ones to accept. The key a picks all, and Escape changes nothing.`),
    options: items.map(({ title, details }, value) => ({
      value,
      label: neutralised([title, ...details].join("\n  ")),
    })),
    required: false,
  });

  return Array.isArray(picked) ? picked : [];
}
