import { afterAll, afterEach, beforeAll } from "vitest";
import { Host, type HostOptions } from "./host.js";

/** One host for a test file. Its projects are closed after each test. */
export function useHost(options?: HostOptions): Host {
  const host = new Host(options);
  beforeAll(async () => {
    await host.start();
  });
  afterEach(() => host.release());
  afterAll(() => host.stop());
  return host;
}
