import { fstatSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { resolveTyped } from '../platform/paths.ts';

/** A desktop's terminals inherit the variable, so systemd asks that it be compared with the stream itself. */
function printsToJournal(): boolean {
  const { dev, ino } = fstatSync(process.stdout.fd, { bigint: true });
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}

/** Where the owner's token goes in place of the output, if anywhere. */
export function tokenFileFor(chosen: string | undefined, workspace: string): string | undefined {
  if (chosen !== undefined) return resolveTyped(chosen);
  return printsToJournal() ? join(workspace, 'owner-token') : undefined;
}

export function writeToken(file: string, token: string): void {
  try {
    // A file that is there already would keep its permissions.
    rmSync(file, { force: true });
    writeFileSync(file, token, { mode: 0o600, flag: 'wx' });
  } catch (error) {
    throw new UserError(`The owner's token cannot be written to ${file} (${messageOf(error)}).`);
  }
}
