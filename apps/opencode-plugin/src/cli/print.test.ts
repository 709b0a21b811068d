import { expect, test, vi } from "vitest";
import { print } from "./print.js";
import { progressOn } from "./progress.js";

function written(isTTY: boolean, write: (stream: NodeJS.WriteStream) => void, noColor = "", term = "xterm") {
  vi.stubEnv("TERM", term).stubEnv("NO_COLOR", noColor);
  const chunks: string[] = [];
  write({ isTTY, write: (chunk: string) => chunks.push(chunk) } as unknown as NodeJS.WriteStream);
  return chunks.join("");
}

test("colour is for terminals without NO_COLOR, and a text's own escapes never pass", () => {
  const status = (stream: NodeJS.WriteStream) => print(stream, "Style: \u001b[2J", "status");
  expect(written(true, status)).toBe("\u001b[1mStyle:\u001b[22m \uFFFD[2J\n");

  const plain = [written(false, status), written(true, status, "1"), written(true, status, "", "dumb")];
  expect(plain).toEqual(Array(3).fill("Style: \uFFFD[2J\n"));
});

test("progress is one erased line on a terminal, and the first line elsewhere", () => {
  const build = (stream: NodeJS.WriteStream) => {
    const progress = progressOn(stream);
    for (const line of ["Building", "a\n\u0007b"]) progress.show(line);
    progress.clear();
  };
  expect(written(false, build)).toBe("Building\n");
  expect(written(true, build).split("\r\u001b[2K")).toEqual([
    "",
    expect.stringContaining("Building"),
    expect.stringContaining("a \uFFFDb"),
    "",
  ]);
});
