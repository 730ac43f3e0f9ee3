import { Eye, Lock, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { EventDetail, RevisionView } from '../../../shared/contract/events.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { countOf } from '../../../shared/model/format.ts';
import { fromNow } from '../../../shared/presentation/age-words.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { resultInWords } from '../../../shared/presentation/event-words.ts';
import { PUBLIC_MEANS } from '../../../shared/presentation/question-words.ts';
import { Badge, StatusBadge } from '../../components/Badge.tsx';
import { ActionButton, Button } from '../../components/Button.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notice } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { sourceName } from '../../components/venues.ts';
import { client, useHasRole, useTeammate } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { ChallengeBadge } from '../challenges/parts.tsx';
import { Tags } from './Tags.tsx';

function whose({ author, isMine }: NonNullable<EventDetail['own']>, me: string | null): string {
  if (author !== null) return author === me ? 'Your question' : `${author}’s question`;
  if (me !== null) return 'A person’s question';
  return isMine ? 'Your question' : 'Another workspace’s question';
}

/** The line under an event's title. It is no part of the header, so that it runs on under the buttons. */
export function About({ event, now }: { event: EventDetail; now: number }): ReactElement {
  const { status, close, category, url, markets, challenge, own } = event;
  const isOpen = status === 'open';
  const me = useTeammate()?.name ?? null;
  const kept = markets.filter(({ isDropped }) => !isDropped);
  const end = challenge?.deadline ?? close;
  return (
    <p className="row wrap event-about">
      {challenge ? (
        <>
          <ChallengeBadge status={challenge.status} isByHand={challenge.settlement?.by === 'person'} />
          <span>{SHAPE_NAMES[challenge.rule.shape]} challenge</span>
        </>
      ) : (
        <>
          <span className="row">
            <StatusBadge status={status} />
            {status === 'resolved' && (
              <span className="strong clip result">{event.shaped?.result ?? resultInWords(kept)}</span>
            )}
          </span>
          {own ? <span>{whose(own, me)}</span> : <OutsideLink url={url}>{sourceName(event.venue)}</OutsideLink>}
          {own?.isPrivate && (
            <Badge explain={`Its text is kept from ${PUBLIC_MEANS}.`}>
              <Lock aria-hidden />
              Private
            </Badge>
          )}
          {category && <span>{category}</span>}
        </>
      )}
      {end && (
        <span>
          {challenge ? 'Deadline' : isOpen ? 'Closes' : 'Closed'} <Time at={end} />
          {isOpen && `, ${fromNow(end, now)}`}
        </span>
      )}
      {challenge && !challenge.settlement && (
        <span>
          Settles <Time at={challenge.settlesAt} />
        </span>
      )}
      {challenge?.askedBy && <span>{challenge.askedBy}’s own question, in no record</span>}
      <Tags event={event} />
    </p>
  );
}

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

export function SyncNotice({ event: { sync, current } }: { event: EventDetail }): ReactElement | null {
  if (!sync?.error) return null;
  return (
    <Notice tone="bad">
      {sync.error} What you see is from <Time at={current?.age.takenAt ?? sync.lastSuccessAt} />.
    </Notice>
  );
}

export function BlindNotice({ event }: { event: EventDetail }): ReactElement | null {
  const { hidden, challenge } = event;
  const isOwner = useHasRole('owner');
  if (!hidden || challenge?.sealed === 0) return null;
  const action = (
    <ActionButton writes={challenge !== null} icon={Eye} act={() => client.events.reveal({ event: event.key })}>
      {challenge ? 'Unseal' : 'Reveal'}
    </ActionButton>
  );
  return (
    <Notice tone="accent" action={action}>
      {challenge
        ? `${countOf(challenge.sealed, 'answer is', 'answers are')} sealed${challenge.status === 'cancelled' && !isOwner ? '' : ' until the deadline'}.${isOwner ? ' If you look, none of your later answers is marked blind.' : ''}`
        : 'Prices and models are hidden. A forecast that you save before revealing them is marked blind.'}
    </Notice>
  );
}

/** Once an event has resolved, only a changed result is still news. Its other changes stay under its rule. */
export function ChangeNotice({ event, onShow }: { event: EventDetail; onShow: () => void }): ReactElement | null {
  const latest = event.revisions.findLast(
    ({ changes }) => event.status !== 'resolved' || changes.some(({ part }) => part === 'outcome'),
  );
  // A challenge's correction stands with its result, and one's own changes are no news.
  if (!latest || event.challenge || event.own?.isMine) return null;
  return (
    <Notice tone="warn" action={<Button onPress={onShow}>Show the difference</Button>}>
      The {LIST.format(new Set(latest.changes.map(({ part }) => CHANGED[part])))} changed on{' '}
      <Time at={latest.recordedAt} />.
    </Notice>
  );
}

export function SyncButton({ event }: { event: string }): ReactElement {
  async function sync(): Promise<void> {
    const results = await follow(client.markets.sync({ events: [event] }));
    for (const warning of results.flatMap(({ warnings }) => warnings)) toast(warning);
  }
  return (
    <ActionButton icon={RefreshCw} busy="Syncing…" act={sync}>
      Sync
    </ActionButton>
  );
}
