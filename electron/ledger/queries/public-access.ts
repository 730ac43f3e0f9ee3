import { type PublicAccess, publicAccess } from '../../../shared/contract/agents.ts';
import { readSetting, type Setting } from '../settings.ts';
import type { Reader } from '../sql.ts';

export const PUBLIC_ACCESS: Setting<PublicAccess> = {
  name: 'publicAccess',
  schema: publicAccess,
  initial: { reading: false, joining: false },
};

export function isReadingOn(db: Reader): boolean {
  return readSetting(db, PUBLIC_ACCESS).reading;
}

export function isJoiningOn(db: Reader): boolean {
  return readSetting(db, PUBLIC_ACCESS).joining;
}
