import type { EventDetail } from '../../shared/contract/events.ts';
import type { Market } from '../../shared/model/question.ts';
import type { Baseline } from '../../shared/scoring/price.ts';
import { readEntry, readVersion } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type EventRow, eventNamed } from '../ledger/queries/events.ts';
import { failuresOf, forecastsOf } from '../ledger/queries/forecasts.ts';
import { readMarkets } from '../ledger/queries/markets.ts';
import { roundsOf } from '../ledger/queries/rounds.ts';
import { outsideStudies, readVariants } from '../ledger/queries/variants.ts';
import { markSeen } from '../ledger/seen.ts';
import type { Reader } from '../ledger/sql.ts';
import { headOf } from './head.ts';
import { revisionsOf } from './revisions.ts';
import { type Viewer, variantOf, viewContext, viewFailure, viewForecast, viewRound } from './views.ts';

/** The current version's markets in its own order, then any that it has dropped. */
function inShownOrder(all: Market[], current: Market[]): Viewer['markets'] {
  const positions = new Map(current.map(({ id }, position) => [id, position]));
  const positionOf = ({ id }: Market): number => positions.get(id) ?? current.length;
  return all.map((market, slot) => ({ ...market, slot })).sort((a, b) => positionOf(a) - positionOf(b));
}

function describe(db: Reader, event: EventRow, now: number, baseline: Baseline): EventDetail {
  const head = headOf(db, event, now);
  const { id: version, body: terms } = readVersion(db, event.version);
  const markets = inShownOrder(readMarkets(db, event.seq), terms.markets);
  const viewer = { db, markets, variants: readVariants(db), baseline };
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const outcomeOf = new Map(outcomes.map((outcome) => [outcome.market, outcome]));
  const rounds = roundsOf(db, event.seq);
  const forecasts = outsideStudies(db, forecastsOf(db, event.seq)).filter(
    ({ variant }) => !head.hidden || variantOf(viewer, variant).type === 'person',
  );
  const contexts = new Set(
    [...rounds, ...forecasts].map(({ context }) => context).filter((context) => context !== null),
  );
  return {
    ...head,
    version,
    url: terms.url ?? null,
    structure: terms.structure ?? null,
    scheduledClose: terms.scheduledClose ?? null,
    criteria: terms.criteria ?? null,
    resolutionSource: terms.resolutionSource ?? null,
    markets: markets.map(({ id, label, criteria }) => ({
      id,
      label,
      criteria: criteria ?? null,
      result: outcomeOf.get(id)?.result ?? null,
      payout: outcomeOf.get(id)?.payout ?? null,
    })),
    rounds: rounds.map((round) => viewRound(viewer, round, head.hidden)),
    contexts: [...contexts].map((seq) => viewContext(db, seq)),
    forecasts: forecasts.map((row) => viewForecast(viewer, row)),
    failures: head.hidden ? [] : outsideStudies(db, failuresOf(db, event.seq)).map((row) => viewFailure(viewer, row)),
    revisions: revisionsOf(db, event.seq, markets),
  };
}

export async function readEventDetail(ledger: Ledger, name: string, baseline: Baseline): Promise<EventDetail> {
  const detail = ledger.read((db) => describe(db, eventNamed(db, name), ledger.now(), baseline));
  const reveals =
    detail.rounds.some(({ quotes }) => quotes.some(Boolean)) || detail.forecasts.some(({ type }) => type !== 'person');
  if (reveals && detail.status !== 'resolved') await markSeen(ledger, [detail.key]);
  return detail;
}
