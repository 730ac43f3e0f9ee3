import type { OwnForecast, SavedForecast } from '../../../shared/contract/events.ts';
import type { Stamp, Standing } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import type { EventTerms, Market } from '../../../shared/model/question.ts';
import { ruleChanged } from '../../../shared/model/rule-change.ts';
import { ruleGap } from '../../../shared/model/rule-gap.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { citedIn } from '../../../shared/presentation/citations.ts';
import { idAt, readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import { intentHash, isWithinRetryWindow } from '../../ledger/intent.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { citedSources, sourceSet, wordingOf } from '../../ledger/queries/claims.ts';
import { type EventRow, getEvent } from '../../ledger/queries/events.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import { wasSeen } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { ensureEntrant } from '../challenges/submit.ts';
import { freshenRound } from '../venues/refresh.ts';

function earlierForecasts(db: Reader, event: number, person: string): Entry<'forecast'>[] {
  const sql = `SELECT f.seq FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN entries e ON e.seq = v.forecaster
    WHERE f.event = ? AND e.id = ? ORDER BY f.seq`;
  return db.all<{ seq: number }>(sql, event, person).map(({ seq }) => readEntry(db, seq, 'forecast'));
}

/** The latest round, unless it predates the current version: then a round with no quotes, as no price is made up. */
function roundFor(tx: Transaction, event: EventRow, written: Stamp): { round: string; context: string | undefined } {
  const question = idAt(tx, event.version);
  const latest = roundsOf(tx, event.seq).at(-1);
  const entry = latest && readRound(tx, latest.entry);
  if (latest && entry?.body.question === question) {
    return { round: entry.id, context: latest.context === null ? undefined : idAt(tx, latest.context) };
  }
  const round = tx.append('round', { question, takenAt: written.at, quotes: [], written }).id;
  if (!latest?.context) return { round, context: undefined };
  const { sources } = readEntry(tx, latest.context, 'context').body;
  return { round, context: tx.append('context', { round, sources, written }).id };
}

function inMarketOrder(stated: OwnForecast['probabilities'], markets: Market[]): (number | null)[] {
  const byMarket = new Map(stated.map(({ market, probability }) => [market, probability]));
  if (byMarket.size < stated.length) throw new UserError('A market was given two probabilities.');
  const unknown = stated.find(({ market }) => !markets.some(({ id }) => id === market));
  if (unknown) throw new UserError(`This event has no market "${unknown.market}".`);
  return markets.map(({ id }) => byMarket.get(id) ?? null);
}

function citationsIn(db: Reader, rationale: string, context: string | undefined): number[] {
  const sources = context === undefined ? 0 : readEntry(db, context, 'context').body.sources.length;
  return citedIn(rationale).filter((number) => number <= sources);
}

type Stated = Pick<Forecast, 'round' | 'context' | 'cites' | 'probabilities'>;

function answeredIn(terms: EventTerms, { probabilities }: Stated): Market[] {
  return terms.markets.filter((_, index) => probabilities[index] !== null);
}

function intentsOf(db: Reader, terms: EventTerms, stated: Stated): Set<string> {
  const sources = sourceSet(citedSources(db, stated));
  const wordings = answeredIn(terms, stated).map((market) => wordingOf(terms, market));
  return new Set(wordings.map(({ text, criteria }) => intentHash(text, criteria, sources)));
}

/** No second forecast gets in without a reason. This tells a silent retry from a revision that lacks one. */
function isRetry(db: Reader, terms: EventTerms, earlier: Forecast, stated: Stated, now: number): boolean {
  const writtenAt = toMillis(earlier.written?.at);
  if (earlier.round !== stated.round || writtenAt === null || !isWithinRetryWindow(db, writtenAt, now)) return false;
  return !intentsOf(db, terms, earlier).isDisjointFrom(intentsOf(db, terms, stated));
}

function record(tx: Transaction, input: OwnForecast, written: Stamp): string {
  const event = getEvent(tx, input.event);
  const forecaster = ensureEntrant(tx, { name: input.name, type: 'person' }, written);
  const earlier = earlierForecasts(tx, event.seq, forecaster);
  const repeat = earlier.find(({ body }) => body.written?.nonce === input.nonce);
  if (repeat) return repeat.id;

  const terms = readVersion(tx, event.version).body;
  if (ruleChanged(readVersion(tx, input.version).body, terms)) {
    throw new UserError('The rule changed while you were writing. Read the difference, then save again.');
  }
  const { round, context } = roundFor(tx, event, written);
  const cites = citationsIn(tx, input.rationale ?? '', context);
  const probabilities = inMarketOrder(input.probabilities, terms.markets);
  const stated = { round, context, probabilities, cites: cites.length > 0 ? cites : undefined };
  const now = toMillis(written.at);
  const gap = isOpenAt(event, now) && ruleGap(terms, answeredIn(terms, stated));
  if (gap)
    throw new UserError(`"${event.title}" has no ${gap}, so a claim on it could not be settled. State its rule.`);
  const previous = earlier.at(-1);
  if (previous && !input.reason) {
    const duplicate = isRetry(tx, terms, previous.body, stated, now) ? ', and this would be a duplicate' : '';
    throw new UserError(`${input.name} has forecast this event before${duplicate}. Give a reason for the revision.`);
  }
  return tx.append('forecast', {
    forecaster,
    ...stated,
    blind: event.settledAt === null && !wasSeen(tx, event.key) ? true : undefined,
    rationale: input.rationale ? tx.putBlob(input.rationale, 'private') : undefined,
    baseRate: input.baseRate,
    assumptions: input.assumptions?.length ? input.assumptions : undefined,
    revises: previous && input.reason ? { id: previous.id, reason: input.reason } : undefined,
    written: { ...written, nonce: input.nonce },
  }).id;
}

/** Stamped on arrival, then set beside fresh quotes where the event is at a venue. */
export async function saveOwnForecast(deps: Dependencies, input: OwnForecast): Promise<SavedForecast> {
  const written = deps.ledger.stamp();
  const { warning } = await freshenRound(deps, getEvent(deps.ledger.db, input.event).key);
  return deps.ledger.write((tx) => {
    const { id, seq, body } = readEntry(tx, record(tx, input, written), 'forecast');
    const { standing } = required(
      tx.get<{ standing: Standing }>('SELECT standing FROM forecasts WHERE seq = ?', seq),
      'forecast',
    );
    return { id, standing, blind: body.blind ?? false, warning };
  });
}
