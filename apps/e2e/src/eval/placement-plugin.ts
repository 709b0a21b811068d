import { existsSync, readFileSync } from "node:fs";

/** What one trial asks of the plugin. It lies beside the project, out of the model's reach. */
export interface Orders {
  condition: "bare" | "system" | "start" | "middle" | "end";
  text: string;
  maxRequests: number;
  limitMessage: string;
}

interface Message {
  info: { id: string; role: string; summary?: unknown };
  parts: object[];
}

/** OpenCode loads this file as it is. It shows the rule once there is a summary, and never to the summariser. */
async function server({ directory }: { directory: string }): Promise<object> {
  // A folder that is opened only to list the models has no orders.
  if (!existsSync(`${directory}.json`)) return {};
  const { condition, text, maxRequests, limitMessage }: Orders = JSON.parse(readFileSync(`${directory}.json`, "utf8"));
  let isCompacted = false;
  let requests = 0;
  return {
    "experimental.chat.messages.transform": async (_: unknown, { messages }: { messages: Message[] }) => {
      isCompacted = messages.some(({ info }) => info.summary === true);
      const user = messages.findLast(({ info }) => info.role === "user");
      if (!isCompacted || !user || condition === "bare" || condition === "system") return;
      const at = { start: 0, middle: Math.floor(messages.length / 2), end: messages.length }[condition];
      messages.splice(at, 0, { info: { ...user.info, id: `${user.info.id}_rule` }, parts: [{ type: "text", text }] });
    },
    "experimental.chat.system.transform": async (_: unknown, { system }: { system: string[] }) => {
      if (isCompacted && condition === "system") system[0] += `\n\n${text}`;
    },
    "chat.params": async () => {
      if (++requests > maxRequests) throw new Error(limitMessage);
    },
  };
}

export default { id: "idumb-eval", server };
