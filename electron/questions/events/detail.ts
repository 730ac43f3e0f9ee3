import type { SubmissionView } from '../../../shared/contract/challenges.ts';
import type { EventDetail, RevisionView } from '../../../shared/contract/events.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { isChallenge, isOwnQuestion } from '../../../shared/model/event-key.ts';
import type { Market } from '../../../shared/model/question.ts';
import type { Outcome } from '../../../shared/model/resolution.ts';
import { changesBetween } from '../../../shared/model/rule-change.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { criteriaOf } from '../../../shared/shapes/wording.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, eventNamed, versionsOf } from '../../ledger/queries/events.ts';
import { finalFailuresOf, forecastsOf } from '../../ledger/queries/forecasts.ts';
import { ownPersonTest } from '../../ledger/queries/names.ts';
import { isOwn } from '../../ledger/queries/origins.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import { tagsOf } from '../../ledger/queries/tags.ts';
import { outsideStudies, readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { authorOf, causeFor, isOwner, mayAmend } from '../../ledger/teammates.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { settlementOf } from '../../scoring/table/load.ts';
import { describeChallenge } from '../challenges/read.ts';
import { challengeAt, OWNER, resolutionEntries } from '../challenges/store.ts';
import { ladderOf } from '../ladders/event.ts';
import { isTracked, readHealth } from '../venues/tracked.ts';
import {
  headOf,
  shownMarkets,
  variantOf,
  viewContext,
  viewCurrent,
  viewFailure,
  viewForecast,
  viewRound,
  viewShape,
} from './views.ts';

function differences<Item extends Entry>(
  entries: Item[],
  compare: (before: Item, after: Item) => Pick<RevisionView, 'changes' | 'reason'>,
): RevisionView[] {
  return entries.flatMap((after, index) => {
    const before = entries[index - 1];
    return before ? { id: after.id, recordedAt: toInstant(after.recordedAt), ...compare(before, after) } : [];
  });
}

function inWords(outcome: Outcome | undefined): string | null {
  if (!outcome) return null;
  return outcome.payout === undefined ? outcome.result : `${outcome.result}, paying ${outcome.payout}`;
}

/** Results that were final and then changed. A market that merely became final is no revision. */
function overturned(before: Outcome[], after: Outcome[], markets: Market[]): RevisionView['changes'] {
  const [was, is] = [before, after].map((outcomes) => new Map(outcomes.map((outcome) => [outcome.market, outcome])));
  return markets
    .map(({ id, label }) => ({
      part: 'outcome' as const,
      market: label,
      before: inWords(was?.get(id)),
      after: inWords(is?.get(id)),
    }))
    .filter((change) => change.before !== null && change.before !== change.after);
}

function revisionsOf(db: Reader, event: number, markets: Market[]): RevisionView[] {
  const versions = versionsOf(db, event).map((seq) => readVersion(db, seq));
  return [
    ...differences(versions, (before, after) => ({ reason: null, changes: changesBetween(before.body, after.body) })),
    ...differences(resolutionEntries(db, event), (before, after) => ({
      reason: after.body.replaces?.reason ?? null,
      changes: overturned(before.body.outcomes, after.body.outcomes, markets),
    })),
  ]
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => a.recordedAt.localeCompare(b.recordedAt));
}

function syncOf(db: Reader, key: string): EventDetail['sync'] {
  if (!isTracked(db, key)) return null;
  const { lastSuccessAt, lastError, failing } = readHealth(db, key);
  return { lastSuccessAt, error: failing && lastError ? causeFor(db, lastError.message) : null };
}

function challengeOf(db: Reader, event: EventRow, now: number): [EventDetail['challenge'], SubmissionView[]?] {
  if (!isChallenge(event.key)) return [null];
  const { submissions, ...challenge } = describeChallenge(db, challengeAt(db, event.seq), OWNER, now);
  return [challenge, submissions];
}

function viewOwn(db: Reader, { seq, key, version, resolution }: EventRow): EventDetail['own'] {
  const { evidence, replaces } = resolution === null ? {} : readEntry(db, resolution, 'resolution').body;
  return {
    isPrivate: readVersion(db, version).body.policy?.private === true,
    isMine: isOwn(db, seq) && mayAmend(db, key),
    author: authorOf(db, key),
    note: replaces ? `Corrected: ${replaces.reason}` : evidence && isOwner(db) ? readBlob(db, evidence) : null,
  };
}

function describe(db: Reader, event: EventRow, now: number, baseline: Baseline): EventDetail {
  const head = headOf(db, event, now);
  const { id: version, body: terms } = readVersion(db, event.version);
  const { criteria = null, resolutionSource = null } = criteriaOf(terms);
  const markets = shownMarkets(db, event);
  const [challenge, submissions] = challengeOf(db, event, now);
  const viewer = {
    db,
    markets,
    variants: readVariants(db),
    baseline,
    submissions,
    settlement: settlementOf(db, event),
  };
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const outcomeOf = new Map(outcomes.map((outcome) => [outcome.market, outcome]));
  const [rounds, isOwnPerson] = [roundsOf(db, event.seq), ownPersonTest(db)];
  const forecasts = outsideStudies(db, forecastsOf(db, event.seq)).filter(
    ({ variant }) => !head.hidden || isOwnPerson(variantOf(viewer, variant)),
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
    criteria,
    resolutionSource,
    sync: syncOf(db, event.key),
    challenge,
    own: isOwnQuestion(event.key) ? viewOwn(db, event) : null,
    shaped: viewShape(db, event),
    ladder: ladderOf(db, event, terms),
    markets: markets.map(({ id, label, criteria, isDropped }) => ({
      id,
      label,
      criteria: criteria ?? null,
      isDropped,
      result: outcomeOf.get(id)?.result ?? null,
      payout: outcomeOf.get(id)?.payout ?? null,
    })),
    tags: tagsOf(db, event.key),
    current: head.hidden || head.status === 'resolved' ? null : viewCurrent(viewer, event, now),
    rounds: rounds.map((round) => viewRound(viewer, round, head.hidden)),
    contexts: [...contexts].map((seq) => viewContext(db, seq)),
    forecasts: forecasts.map((row) => viewForecast(viewer, row)),
    failures: head.hidden
      ? []
      : outsideStudies(db, finalFailuresOf(db, event.seq)).map((row) => viewFailure(viewer, row)),
    revisions: revisionsOf(db, event.seq, markets),
  };
}

export function readEventDetail(ledger: Ledger, name: string, baseline: Baseline): Disclosed<EventDetail> {
  const detail = ledger.read((db) => describe(db, eventNamed(db, name), ledger.now(), baseline));
  const reveals =
    detail.current !== null ||
    detail.rounds.some(({ quotes }) => quotes.some(Boolean)) ||
    detail.forecasts.some(({ ownName }) => ownName === null);
  return { result: detail, events: reveals ? [detail.key] : [] };
}
