import type { ReactElement } from 'react';
import type { Listing, SyncError } from '../../../../shared/contract/markets.ts';
import { Explain } from '../../../components/Badge.tsx';
import { formatMoment, Time } from '../../../components/Time.tsx';

export const FAILURES: Record<SyncError['failure'], string> = {
  outage: 'Outage',
  refusal: 'Refused',
  miss: 'Not found',
  unreadable: 'Unreadable',
};

export function Ends({ scheduledClose, expectedEnd }: Pick<Listing, 'scheduledClose' | 'expectedEnd'>): ReactElement {
  if (expectedEnd === null) return <Time at={scheduledClose} />;
  return (
    <Explain text={`When the venue expects the answer. On paper it closes at ${formatMoment(scheduledClose)}.`}>
      <Time at={expectedEnd} />
    </Explain>
  );
}
