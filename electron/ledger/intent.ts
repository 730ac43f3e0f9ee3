import { hash } from 'node:crypto';
import { z } from 'zod';
import { MINUTE } from '../../shared/model/time.ts';
import { canonicalJson } from './hash.ts';
import { readSetting, type Setting } from './settings.ts';
import type { Reader } from './sql.ts';

/** One window serves markets and challenges. It is saved with the challenges' settings, and only read here. */
const RETRY_WINDOW: Setting<{ duplicateMinutes: number }> = {
  name: 'challenges',
  schema: z.object({ duplicateMinutes: z.number() }),
  initial: { duplicateMinutes: 10 },
};

/** What a claim is about, whatever probability it states. The order of its sources is no part of it. */
export function intentHash(claimText: string, criteria: string | null, sourceSet: string[]): string {
  return hash('sha256', canonicalJson([claimText, criteria, [...new Set(sourceSet)].sort()]), 'hex');
}

export function retryMinutes(db: Reader): number {
  return readSetting(db, RETRY_WINDOW).duplicateMinutes;
}

export function isWithinRetryWindow(db: Reader, earlier: number, now: number): boolean {
  return now - earlier < retryMinutes(db) * MINUTE;
}
