import { expect, test } from "vitest";
import { showServerToasts } from "./toasts.js";

function toastsFor(events) {
  const shown = [];
  const context = { ui: { toast: { show: (toast) => shown.push(toast) } } };
  const host = { openSession: () => "moved", rootOf: (session) => (session ? "/moved" : "/mine") };
  const on = (_, listener) => events.map((event) => listener({ data: { root: "/mine", variant: "info", ...event } }));

  showServerToasts(context, { events: { on } }, host);
  return shown;
}

test("a toast shows only in its own project, or where the open session has moved to it", () => {
  const events = ["/mine", "/other", "/mine/nested", "/moved"].map((root) => ({ root, message: root }));

  expect(toastsFor(events).map(({ message }) => message)).toEqual(["/mine", "/moved"]);
});

test("a longer toast stays longer, up to a limit", () => {
  const events = [10, 300, 590].map((length) => ({ message: "x".repeat(length) }));

  expect(toastsFor(events).map(({ duration }) => duration)).toEqual([5000, 15_000, 20_000]);
});

test("a toast keeps its lines, and cannot steer the terminal", () => {
  expect(toastsFor([{ message: "a\u001b[31mb\nc" }])[0].message).toBe("ab\nc");
});
