import { digest, type Store, type Workspace } from "@idumb/core";
import * as z from "zod";
import type { CallIdentity } from "./identity.js";

export const PERMIT_SCOPES = ["once", "session", "always"] as const;
export type PermitScope = (typeof PERMIT_SCOPES)[number];

/** Older entries of either kind are dropped, except a permit for always. */
const MAX_KEPT = 100;

const stoppedSchema = z.looseObject({
  key: z.string(),
  label: z.string(),
  /** The top-level session. */
  session: z.string(),
  /** The objections that the user was shown. A permit lifts no other. */
  codes: z.array(z.string()),
  isFinal: z.boolean().optional(),
});
export type StoppedCall = z.infer<typeof stoppedSchema>;

const permitSchema = stoppedSchema.extend({ id: z.string(), scope: z.enum(PERMIT_SCOPES) });
export type Permit = z.infer<typeof permitSchema>;

const fileSchema = z.looseObject({ stopped: z.array(stoppedSchema), permits: z.array(permitSchema) });

/** The calls that the user has let through, and each session's last stopped call. The file is kept out of git. */
export class PermitBook {
  private readonly store: Store<z.infer<typeof fileSchema>>;

  constructor({ storage }: Workspace) {
    this.store = storage.store(".idumb/allowed.json", {
      version: 1,
      schema: fileSchema,
      empty: () => ({ stopped: [], permits: [] }),
    });
  }

  async noteStopped(call: StoppedCall): Promise<void> {
    await this.store.update((file) => {
      const earlier = file.stopped.find(({ session, key }) => session === call.session && key === call.key);
      const codes = [...new Set([...(earlier?.codes ?? []), ...call.codes])];
      const isFinal = call.isFinal || earlier?.isFinal;

      const others = file.stopped.filter(({ session }) => session !== call.session);
      return { ...file, stopped: [...others, { ...call, codes, isFinal }].slice(-MAX_KEPT) };
    });
  }

  /** Without a session, the last of all. */
  async lastStopped(session: string | undefined): Promise<StoppedCall | undefined> {
    const { stopped } = await this.store.read();
    return stopped.findLast((call) => session === undefined || call.session === session);
  }

  /** Takes the place of an earlier permit for the same call. */
  async grant({ key, label, session, codes }: StoppedCall, scope: PermitScope): Promise<Permit> {
    const id = `p_${digest(scope === "always" ? key : `${key} ${session}`, 6)}`;
    const permit: Permit = { id, key, label, session, codes, scope };

    await this.store.update((file) => {
      const earlier = file.permits.find((other) => other.id === id);
      permit.codes = [...new Set([...(earlier?.codes ?? []), ...codes])];

      const all = [...file.permits.filter((other) => other !== earlier), permit];
      const passing = all.filter((other) => other.scope !== "always").slice(-MAX_KEPT);
      return { ...file, permits: [...all.filter((other) => other.scope === "always"), ...passing] };
    });
    return permit;
  }

  /** The permits that hold in a session. Without one, all. */
  async list(session?: string): Promise<Permit[]> {
    const { permits } = await this.store.read();
    return permits.filter((permit) => session === undefined || permit.scope === "always" || permit.session === session);
  }

  async permitsFor({ key }: CallIdentity, session: string): Promise<Permit[]> {
    const permits = await this.list(session);
    return permits.filter((permit) => permit.key === key);
  }

  /** Undefined if it was gone already, so of two calls that race for one permit, only one gets it. */
  async remove(id: string): Promise<Permit | undefined> {
    let removed: Permit | undefined;

    await this.store.update((file) => {
      removed = file.permits.find((permit) => permit.id === id);
      return removed ? { ...file, permits: file.permits.filter((permit) => permit !== removed) } : file;
    });
    return removed;
  }
}
