import { z } from 'zod';
import { withProgress } from './progress.ts';
import { safe } from './route.ts';

const backupRequest = z.union([
  z.strictObject({ directory: z.string().min(1).describe('A new or empty folder, which becomes the copy') }),
  z.strictObject({
    inside: z
      .string()
      .min(1)
      .optional()
      .describe("Gets a new folder named by the time. The workspace's `backups` if absent"),
  }),
]);
export type BackupRequest = z.infer<typeof backupRequest>;

const backupSummary = z.object({
  directory: z.string().describe('It opens as a workspace'),
  entries: z.int(),
  root: z.string().describe("The copy's Merkle root"),
});
export type BackupSummary = z.infer<typeof backupSummary>;

export const backup = {
  /** Copies the ledger and the signing key while others may be writing, and verifies the copy. It never overwrites. */
  make: safe.input(backupRequest).output(withProgress(backupSummary)),
};
