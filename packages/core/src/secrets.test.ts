import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { maskSecrets, SECRET_FORMS } from "./secrets.js";

describe.each(SECRET_FORMS)("$name", ({ pattern, masks, leaves }) => {
  test.each(masks)("masks %j, and a second pass changes nothing", (example) => {
    const text = example.replace(/[«»]/g, "");
    const masked = example.replace(/«[^»]*»/g, "[masked]");

    expect(text.search(pattern)).not.toBe(-1);
    expect(maskSecrets(text)).toBe(masked);
    expect(maskSecrets(masked)).toBe(masked);
  });

  test.each(leaves)("leaves %j", (text) => {
    expect(maskSecrets(text)).toBe(text);
  });
});

test("no quoted password is left, whatever it holds and wherever the text was cut", () => {
  const commands = fc.constantFrom("STRIPE_KEY='", "mysql -u root -p'", "curl -s \\\n  -u 'me:", "redis-cli -a '");
  const passwords = fc.stringMatching(/^[a-z $;&|@:"]{0,12}$/).map((middle) => `Z${middle}Z`);

  fc.assert(
    fc.property(commands, passwords, fc.constantFrom("' next", ""), (command, password, end) => {
      expect(maskSecrets(command + password + end)).not.toContain("Z");
    }),
    { seed: 1 },
  );
});
