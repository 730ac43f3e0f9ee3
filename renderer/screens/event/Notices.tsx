import { Eye } from 'lucide-react';
import type { ReactElement } from 'react';
import type { EventDetail, RevisionView } from '../../../shared/contract/events.ts';
import { countOf } from '../../../shared/model/format.ts';
import { ActionButton, Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Time } from '../../components/Time.tsx';
import { client } from '../../state/api.ts';

const LIST = new Intl.ListFormat('en');

const CHANGED: Record<RevisionView['changes'][number]['part'], string> = {
  title: 'title',
  criteria: 'rule',
  marketCriteria: 'rule',
  resolutionSource: 'resolution source',
  scheduledClose: 'close',
  market: 'markets',
  outcome: 'result',
};

export function SyncNotice({ event: { sync } }: { event: EventDetail }): ReactElement | null {
  if (!sync?.error) return null;
  return (
    <Notice tone="bad">
      {sync.error} What you see is from <Time at={sync.lastSuccessAt} />.
    </Notice>
  );
}

export function BlindNotice({ event }: { event: EventDetail }): ReactElement | null {
  const { hidden, challenge } = event;
  if (!hidden || challenge?.sealed === 0) return null;
  const action = (
    <ActionButton writes={challenge !== null} icon={Eye} act={() => client.events.reveal({ event: event.key })}>
      {challenge ? 'Unseal' : 'Reveal'}
    </ActionButton>
  );
  return (
    <Notice tone="accent" action={action}>
      {challenge
        ? `${countOf(challenge.sealed, 'answer is', 'answers are')} sealed until the deadline. If you look, none of your later answers is marked blind.`
        : 'Prices and models are hidden. A forecast that you save before revealing them is marked blind.'}
    </Notice>
  );
}

/** Once an event has resolved, only a changed result is still news. Its other changes stay under its rule. */
export function ChangeNotice({ event, onShow }: { event: EventDetail; onShow: () => void }): ReactElement | null {
  const latest = event.revisions.findLast(
    ({ changes }) => event.status !== 'resolved' || changes.some(({ part }) => part === 'outcome'),
  );
  // A challenge's correction stands with its result.
  if (!latest || event.challenge) return null;
  return (
    <Notice tone="warn" action={<Button onPress={onShow}>Show the difference</Button>}>
      The {LIST.format(new Set(latest.changes.map(({ part }) => CHANGED[part])))} changed on{' '}
      <Time at={latest.recordedAt} />.
    </Notice>
  );
}
