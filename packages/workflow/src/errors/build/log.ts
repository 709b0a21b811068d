import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { TextDecoder } from "node:util";
import { errnoOf, IdumbError, messageOf } from "@idumb/core";
import type { BuildReport } from "../report.js";
import { Collector } from "./collector.js";

export async function readBuildLog(root: string, path: string): Promise<BuildReport> {
  const collector = new Collector(root);
  const stream = collector.open();
  let decoder: TextDecoder | undefined;
  try {
    for await (const chunk of createReadStream(resolve(root, path))) {
      decoder ??= new TextDecoder(encodingOf(chunk));
      stream.write(decoder.decode(chunk, { stream: true }));
    }
  } catch (cause) {
    const why = errnoOf(cause) === "ENOENT" ? "there is no such file." : messageOf(cause);
    throw new IdumbError("storage", `Cannot read the build log ${path}: ${why}`, { cause });
  }
  stream.write(decoder?.decode() ?? "");
  stream.end();
  return collector.report(path);
}

function encodingOf(start: Uint8Array): string {
  if (start[0] === 0xff && start[1] === 0xfe) return "utf-16le";
  if (start[0] === 0xfe && start[1] === 0xff) return "utf-16be";
  const zero = start.subarray(0, 8).indexOf(0);
  if (zero < 0) return "utf-8";
  return zero % 2 === 1 ? "utf-16le" : "utf-16be";
}
