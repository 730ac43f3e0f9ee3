import { type ChallengeSettings, challengeSettings } from '../../../shared/contract/challenges.ts';
import type { Setting } from '../../ledger/settings.ts';

export const CHALLENGE_SETTINGS: Setting<ChallengeSettings> = {
  name: 'challenges',
  schema: challengeSettings,
  initial: { duplicateMinutes: 10, retryHours: 72, recurring: [] },
};
