import type { VenueId } from '../../../../shared/contract/markets.ts';
import type { ReplayRequest } from '../../../../shared/contract/replay.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { DAY, earliest, HOUR, toMillis } from '../../../../shared/model/time.ts';
import { VENUES, type VenueService } from '../../../../shared/venues/index.ts';
import type { Anchor, Past, Span } from '../../../../shared/venues/past.ts';
import { latest, type VenueEvent, type VenueMarket } from '../../../../shared/venues/venue.ts';

/** A request as it applies to one venue. */
export interface Rules {
  venue: VenueId;
  past: Past<VenueService>;
  anchor: Anchor;
  horizons: number[];
  /** When a round may fall. Absent for an event that was named. */
  period?: { from: number; to: number };
  minVolume?: number;
}

export function rulesFor(venue: VenueId, { horizons, filter, minVolume }: ReplayRequest): Rules {
  const { name, past } = VENUES[venue];
  const { anchor, hours } = horizons ?? { anchor: past.end ? 'end' : 'opening', hours: [24] };
  if (anchor === 'end' && !past.end) {
    throw new UserError(`${name} overwrites a close when it resolves early, so horizons must count from the opening.`);
  }
  if (minVolume !== undefined && !past.hasVolume) {
    throw new UserError(`${name}'s history has no volume, and its final volume was not known then. Drop that filter.`);
  }
  const period = filter && { from: toMillis(filter.from), to: toMillis(filter.to) + DAY };
  return { venue, past, anchor, horizons: hours.map((one) => one * HOUR), period, minVolume };
}

/** Where an event's anchor must lie for one of its rounds to fall in the period. */
export function spanOf({ anchor, horizons, past }: Rules, { from, to }: Omit<Span, 'anchor'>, now: number): Span {
  const [least, most] = [Math.min(...horizons), Math.max(...horizons) + past.step];
  if (anchor === 'end') return { anchor, from: from + least, to: Math.min(now, to + most) };
  return { anchor, from: from - most, to: Math.min(now, to) - least };
}

/** How much later a price is surely from after a moment. An hour-old one counts as fresh, but a longer bar may be dated from its start. */
export function doubtOf({ step }: Past<VenueService>): number {
  return step > HOUR ? 2 * step : 0;
}

/** An event's markets are put up over some minutes. */
const OPENING_LASTS = HOUR;

/** Only the markets that it opened with set its end: one that was added later may be there because the rest failed. */
export function anchorOf({ markets }: VenueEvent, anchor: Anchor): number | null {
  const opening = openingOf(markets);
  if (opening === null || anchor === 'opening') return opening;
  const first = markets.filter(({ openedAt }) => openedAt !== null && openedAt <= opening + OPENING_LASTS);
  return latest(first.map(({ plannedEnd }) => plannedEnd));
}

function openingOf(markets: VenueMarket[]): number | null {
  return earliest(...markets.map(({ openedAt }) => openedAt));
}

/** An event's markets as they stood at one time. */
export interface Moment {
  at: number;
  open: VenueMarket[];
  closed: VenueMarket[];
}

export function plannedEndOf({ open }: Moment): number | null {
  return latest(open.map(({ plannedEnd }) => plannedEnd));
}

function reasonAgainst(event: VenueEvent, moment: Moment, { past, period }: Rules): string | null {
  const { at, open } = moment;
  const end = plannedEndOf(moment);
  if (at > event.fetchedAt) return 'The moment has not come yet';
  if (at < (openingOf(event.markets) ?? 0) + OPENING_LASTS) return 'The event had not been open for an hour';
  if (open.length === 0) return 'The event had closed';
  if (!past.end) return null;
  if (end === null) return 'The venue gives no scheduled end';
  if (end <= at) return 'Its scheduled end had passed';
  // Of the events that are not yet due, only those that ended early would have a result.
  const mayWait = !period && open.every(({ finalResult }) => finalResult);
  return end > event.fetchedAt && !mayWait ? 'The event is not due to end yet' : null;
}

/** A venue's own order can follow the final prices, or which markets it has archived. */
export function byOpening(a: VenueMarket, b: VenueMarket): number {
  return (a.openedAt ?? 0) - (b.openedAt ?? 0) || a.terms.id.localeCompare(b.terms.id, 'en', { numeric: true });
}

function momentAt({ markets }: VenueEvent, at: number): Moment {
  const listed = markets
    .toSorted(byOpening)
    .filter(({ openedAt, isCatchAll }) => openedAt !== null && openedAt <= at && !isCatchAll);
  const isOver = ({ closedAt, knownAt }: VenueMarket): boolean => (earliest(closedAt, knownAt) ?? Infinity) <= at;
  return { at, open: listed.filter((market) => !isOver(market)), closed: listed.filter(isOver) };
}

function flawOf({ markets, setAside, warnings }: VenueEvent): string | null {
  if (setAside.length > 0) return `A market could not be read. ${warnings[0] ?? ''}`.trim();
  if (markets.length === 0) return 'The venue lists no market';
  if (markets.some(({ openedAt }) => openedAt === null)) return 'The venue does not say when a market opened';
  const isUndated = markets.some(({ finalResult, closedAt, knownAt }) => finalResult && (closedAt ?? knownAt) === null);
  return isUndated ? 'The venue does not say when a market closed' : null;
}

/** The moments at which the event gets a round, oldest first, and a reason for each at which it gets none. */
export function momentsOf(event: VenueEvent, rules: Rules): { moments: Moment[]; reasons: string[] } {
  const { anchor, horizons, period, past } = rules;
  const base = anchorOf(event, anchor);
  const flaw = flawOf(event);
  if (flaw || base === null)
    return { moments: [], reasons: horizons.map(() => flaw ?? 'The venue gives no scheduled end') };
  const times = horizons.map((horizon) =>
    anchor === 'end' ? Math.floor((base - horizon) / past.step) : Math.ceil((base + horizon) / past.step),
  );
  const judged = [...new Set(times)]
    .sort((a, b) => a - b)
    .map((steps) => momentAt(event, steps * past.step))
    .filter(({ at }) => !period || (at >= period.from && at < period.to))
    .map((moment) => ({ moment, reason: reasonAgainst(event, moment, rules) }));
  return {
    moments: judged.flatMap(({ moment, reason }) => (reason ? [] : moment)),
    reasons: judged.flatMap(({ reason }) => reason ?? []),
  };
}
