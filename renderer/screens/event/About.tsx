import type { ReactElement } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import { venueId } from '../../../shared/contract/markets.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { resultInWords } from '../../../shared/presentation/event-words.ts';
import { OutsideLink } from '../../components/Links.tsx';
import { StatusBadge } from '../../components/Standing.tsx';
import { Time } from '../../components/Time.tsx';
import { venueName } from '../../components/venues.ts';
import { ChallengeBadge } from '../challenges/parts.tsx';
import { fromNow } from './from-now.ts';

/** The line under an event's title. It is no part of the header, so that it runs on under the buttons. */
export function About({ event, now }: { event: EventDetail; now: number }): ReactElement {
  const { status, close, category, url, markets, challenge } = event;
  const venue = venueId.safeParse(event.venue).data;
  const isOpen = status === 'open';
  if (challenge) {
    return (
      <p className="row wrap event-about">
        <ChallengeBadge status={challenge.status} isByHand={challenge.settlement?.by === 'person'} />
        <span>{SHAPE_NAMES[challenge.rule.shape]} challenge</span>
        <span>
          Deadline <Time at={challenge.deadline} />
          {isOpen && `, ${fromNow(challenge.deadline, now)}`}
        </span>
        {!challenge.settlement && (
          <span>
            Settles <Time at={challenge.settlesAt} />
          </span>
        )}
      </p>
    );
  }
  return (
    <p className="row wrap event-about">
      <span className="row">
        <StatusBadge status={status} />
        {status === 'resolved' && (
          <span className="strong clip result">{resultInWords(markets.filter(({ isDropped }) => !isDropped))}</span>
        )}
      </span>
      <OutsideLink url={url}>{venue ? venueName(venue) : event.venue}</OutsideLink>
      {category && <span>{category}</span>}
      {close && (
        <span>
          {isOpen ? 'Closes' : 'Closed'} <Time at={close} />
          {isOpen && `, ${fromNow(close, now)}`}
        </span>
      )}
    </p>
  );
}
