import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import type { SyncResult } from '../../../../shared/contract/markets.ts';
import { client } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { toast } from '../../../state/toasts.ts';

/** Tracks what a link or key names. */
export async function trackLink(link: string): Promise<SyncResult> {
  const result = await client.markets.track({ link });
  for (const warning of result.warnings) toast(warning);
  return result;
}

export function useTrack({ showsOwnError = false } = {}): UseMutationResult<SyncResult, Error, string> {
  return useMutation({ meta: { showsOwnError }, mutationFn: trackLink });
}

export function openEvent({ event }: { event: string }): void {
  go({ screen: 'event', id: event });
}
