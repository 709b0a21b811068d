import { runGit, runProgram } from "@idumb/core";

const MAX_QUESTIONS = 8;
const MAX_CHARS = 4_000_000;
const TIMEOUT_MS = 3000;

interface Question {
  program: "git" | "tar" | "unzip";
  /** Put together by iDumb, and only ever a request for a list of names. */
  args: string[];
  cwd: string;
}

/** What only a program can tell. A rehearsal cannot wait, so it notes its questions and is held again with the answers. */
export class Questions {
  private readonly answers = new Map<string, string | undefined>();
  private readonly open = new Map<string, Question>();

  ask(question: Question): string | undefined {
    const key = JSON.stringify(question);
    const hasRoom = this.answers.size + this.open.size < MAX_QUESTIONS;
    if (hasRoom && !this.answers.has(key)) this.open.set(key, question);

    return this.answers.get(key);
  }

  /** Returns whether there was anything to answer. */
  async answer(): Promise<boolean> {
    const open = [...this.open];
    this.open.clear();

    for (const [key, { program, args, cwd }] of open) {
      const options = { cwd, timeoutMs: TIMEOUT_MS, maxChars: MAX_CHARS };
      const { code, stdout } = await (program === "git" ? runGit(args, options) : runProgram(program, args, options));
      this.answers.set(key, code === 0 && stdout.length < MAX_CHARS ? stdout : undefined);
    }
    return open.length > 0;
  }
}
