import type { Refusal, Workspace } from "@idumb/core";
import { askGit } from "../board/git.js";
import { CONVENTIONAL_HABIT, type Habit, habitOf } from "./habit.js";
import { subjectFromTemplate, subjectInHabit, usualSubject, type Work } from "./subjects.js";

const BODY_WIDTH = 72;

/**
 * The message of a step's commit. The user's template is final. Otherwise the subject follows the repository's habit,
 * or takes the first common form that `judge` does not refuse.
 */
export async function stepMessage(
  { root, settings, secrets }: Workspace,
  work: Work,
  summary: string,
  judge: (subject: string) => Refusal | undefined,
): Promise<{ subject: string; message: string }> {
  const habit = await habitOf(root);
  const branch = await askGit(root, "symbolic-ref", "--quiet", "--short", "HEAD");
  const ticket = /(?<![A-Za-z])[A-Z][A-Z\d]{1,9}-\d+/.exec(branch ?? "")?.[0];

  const { commitTemplate } = settings.workflow;
  const subjects = commitTemplate
    ? [subjectFromTemplate(commitTemplate, work)]
    : candidates(habit, { ...work, ticket });
  const subject = subjects.find((each) => !judge(each)) ?? subjects[0] ?? "";

  const body = secrets.maskRecord(summary);
  if (subject === usualSubject(work)) return { subject, message: `${subject}\n\n${body}` };

  // The trailer names the task, and keeps this commit from counting as the repository's habit.
  const width = Math.min(habit?.maxBodyLine ?? BODY_WIDTH, BODY_WIDTH);
  const paragraphs = [subject, wrapped(body, width), `Task: ${work.number} (${work.step})`];
  return { subject, message: paragraphs.filter(Boolean).join("\n\n") };
}

function candidates(habit: Habit | undefined, work: Work): string[] {
  const plain: Habit = { letterCase: "capital", hasFullStop: false, maxLength: 72 };
  const oneType = (type: string): Habit => ({ ...CONVENTIONAL_HABIT, types: [type], areTypesFixed: true });
  const conventional = [CONVENTIONAL_HABIT, ...["chore", "feat", "fix"].map(oneType)];

  const forms: Habit[] = [
    ...(habit ? [habit] : []),
    ...conventional,
    ...conventional.map((form) => ({ ...form, scopes: [] })),
    ...conventional.map((form) => ({ ...form, scopes: ["tasks"] })),
    plain,
    { ...plain, ticket: ["", ": "] },
    { ...plain, ticket: ["", " "] },
    { ...plain, ticket: ["[", "] "] },
  ];
  const variants = forms.flatMap((form): Habit[] => {
    const cases = [form.letterCase, "small", "capital", "lower"] as const;
    return [form.maxLength, 60, 50, 40].flatMap((maxLength) =>
      cases.map((letterCase) => ({ ...form, maxLength, letterCase })),
    );
  });

  const subjects = variants.map((variant) => subjectInHabit(variant, work));
  return [...new Set(habit ? [...subjects, usualSubject(work)] : [usualSubject(work), ...subjects])];
}

/** Breaks lines at spaces, and inside a word that is longer than a line. */
function wrapped(text: string, width: number): string {
  const lines: string[] = [];

  for (let rest of text.trim().split(/\r\n|\n|\r/)) {
    while (rest.length > width) {
      const space = rest.slice(0, width + 1).lastIndexOf(" ");
      const splitsPair = width > 1 && /[\uD800-\uDBFF]/.test(rest.charAt(width - 1));
      const end = space > 0 ? space : width - Number(splitsPair);

      lines.push(rest.slice(0, end));
      rest = rest.slice(end).trimStart();
    }
    lines.push(rest);
  }
  return lines.join("\n");
}
