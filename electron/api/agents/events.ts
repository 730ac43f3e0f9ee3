import type {
  AgentArena,
  AgentEvent,
  AgentEventList,
  AgentEventQuery,
  AgentForecast,
  ForecastReceipt,
} from '../../../shared/contract/agent-api.ts';
import type { ChallengeDetail, SubmissionView } from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { CHALLENGE_NAMESPACE, isChallenge, makeEventKey } from '../../../shared/model/event-key.ts';
import { MINUTE, toMillis } from '../../../shared/model/time.ts';
import { readArenas } from '../../forecasting/arenas/store.ts';
import { readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { arenaContents, questionsIn } from '../../ledger/queries/arenas.ts';
import { EVENT_COLUMNS, type EventRow, findEvent, getEvent } from '../../ledger/queries/events.ts';
import { mayLeave } from '../../ledger/queries/privacy.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import { answersBy, type Receipt } from '../../questions/answers/record.ts';
import { outlineChallenge } from '../../questions/challenges/read.ts';
import { type Challenge, challengeAt } from '../../questions/challenges/store.ts';
import { recordForecast } from '../../questions/events/forecast.ts';
import { searchEvents } from '../../questions/events/search.ts';
import { headOf, shownMarkets, viewContext, viewRound } from '../../questions/events/views.ts';
import { ladderOf } from '../../questions/ladders/event.ts';
import { freshenRound } from '../../questions/venues/freshen.ts';
import { readHealth } from '../../questions/venues/tracked.ts';
import { writeInGroup } from './group-commit.ts';
import { arenasFor, isOffered, withoutArticle, withoutReasoning } from './outsiders.ts';
import type { Caller } from './tokens.ts';

/** The market events among some keys, but for those that are private. */
function offered(db: Reader, keys: string[]): string[] {
  const sql = `SELECT e.key FROM json_each(?) asked CROSS JOIN events e ON e.key = asked.value
    WHERE shape = 'markets' ORDER BY asked.id`;
  return db.column<string>(sql, JSON.stringify(keys)).filter((key) => mayLeave(db, key, 'agents'));
}

/** A private or unpublished event is refused in the same words as one that does not exist. */
export function eventFor(db: Reader, key: string, agent: Caller): EventRow {
  const event = findEvent(db, key);
  if (!event || offered(db, [key]).length === 0 || !isOffered(db, agent, key))
    throw new QuestionError('unknown', `There is no market event ${key}.`);
  return event;
}

/** By its key or its bare id, as claims name it. */
export function namesChallenge(name: string): boolean {
  return isChallenge(name) || !name.includes(':');
}

/** Another agent's own question is refused in the same words as none. The whole id is needed, so none can be searched for. */
export function challengeFor(db: Reader, name: string, agent: Caller): Challenge {
  const event = findEvent(db, isChallenge(name) ? name : makeEventKey(CHALLENGE_NAMESPACE, name));
  const challenge = event && challengeAt(db, event.seq);
  const askedBy = challenge?.terms.askedBy;
  if (challenge && (askedBy ? askedBy === agent.name : isOffered(db, agent, challenge.key))) return challenge;
  throw new QuestionError('unknown', `There is no challenge ${name}.`);
}

/** The keys of the events and challenges that a list keeps to, if it keeps to any. */
export function questionsFor(db: Reader, agent: Caller, arena?: string): Set<string> | undefined {
  const names = arenasFor(db, agent);
  if (arena === undefined) return names && new Set(questionsIn(db, names));
  if (names && !names.includes(arena)) throw new UserError(`No arena is called "${arena}".`);
  return new Set(Object.values(arenaContents(db, arena)).flat());
}

export function listArenas(ledger: Ledger, agent: Caller): AgentArena[] {
  const sql = `SELECT ${EVENT_COLUMNS} FROM arena_events JOIN events ON key = event WHERE arena = ? AND settled_at IS NULL`;
  const names = arenasFor(ledger.db, agent);
  return ledger.read((db) =>
    readArenas(db)
      .filter(({ name }) => names?.includes(name) ?? true)
      .map(({ id, name }) => {
        const open = db.all<EventRow>(sql, id).filter((event) => isOpenAt(event, ledger.now()));
        const openChallenges = open.filter(({ key }) => isChallenge(key)).length;
        return { name, openEvents: open.length - openChallenges, openChallenges };
      }),
  );
}

export function listOpenEvents(
  ledger: Ledger,
  agent: Caller,
  { search = '', offset = 0, limit = 100, arena, ...filter }: AgentEventQuery,
): AgentEventList {
  const now = ledger.now();
  return ledger.read((db) => {
    const query = { ...filter, search, status: 'open', sort: 'close', reverse: false, limit } as const;
    const found = searchEvents(db, query, now).map(({ key }) => key);
    const among = questionsFor(db, agent, arena);
    const keys = offered(db, among ? found.filter((key) => among.has(key)) : found);
    const events = keys.slice(offset, offset + limit).map((key) => headOf(db, getEvent(db, key), now));
    return { total: keys.length, events };
  });
}

export function receiptOf(db: Reader, event: string, { id, seq, body }: Entry<'forecast'>): ForecastReceipt {
  const { takenAt, quotes } = readRound(db, body.round).body;
  return {
    id,
    event,
    at: required(body.written, 'stamp').at,
    late: db.get("SELECT 1 FROM forecasts WHERE seq = ? AND standing = 'late'", seq) !== undefined,
    revises: body.revises?.id ?? null,
    quotedAt: quotes.length > 0 ? (takenAt ?? null) : null,
  };
}

/** From the ledger alone, so that reading costs a venue nothing. It holds no forecast but the agent's own. */
export function readAgentEvent(ledger: Ledger, key: string, agent: Caller): AgentEvent {
  return ledger.read((db) => {
    const event = eventFor(db, key, agent);
    const { id: version, body: terms } = readVersion(db, event.version);
    const markets = shownMarkets(db, event).filter(({ isDropped }) => !isDropped);
    const rounds = roundsOf(db, event.seq);
    const latest = rounds.at(-1);
    const round = latest && viewRound({ db, markets, variants: [], baseline: 'normalized' }, latest, false);
    const context = rounds.findLast((one) => one.context !== null)?.context;
    const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
    const own = answersBy(db, event, readEntry(db, agent.id, 'forecaster').seq);
    const sources = context ? viewContext(db, context).sources : [];
    return {
      ...headOf(db, event, ledger.now()),
      version,
      url: terms.url ?? null,
      structure: terms.structure ?? null,
      criteria: terms.criteria ?? null,
      resolutionSource: terms.resolutionSource ?? null,
      quotedAt: round?.quotes.some(Boolean) ? round.takenAt : null,
      markets: markets.map(({ id, label, criteria }, index) => ({
        id,
        label,
        criteria: criteria ?? null,
        quote: round?.quotes[index] ?? null,
        result: outcomes.find(({ market }) => market === id)?.result ?? null,
      })),
      ladder: ladderOf(db, event, terms),
      sources: agent.isOutsider ? sources.map(withoutArticle) : sources,
      forecasts: own.map(({ seq }) => receiptOf(db, key, readEntry(db, seq, 'forecast'))),
    };
  });
}

const SUBMISSIONS_A_TURN = 20;

/** A challenge may have thousands of submissions, so they are read a few in a turn. */
export async function readAgentChallenge(
  ledger: Ledger,
  id: string,
  agent: Caller,
  nextTurn?: () => Promise<void>,
): Promise<ChallengeDetail> {
  const viewer = { role: 'entrant', forecaster: agent.id } as const;
  const outline = ledger.read((db) => outlineChallenge(db, challengeFor(db, id, agent), viewer, ledger.now()));
  const submissions: SubmissionView[] = [];
  for (const read of outline.submissions) {
    const one = read();
    submissions.push(agent.isOutsider && one.forecaster.id !== agent.id ? withoutReasoning(one) : one);
    if (submissions.length % SUBMISSIONS_A_TURN === 0) await nextTurn?.();
  }
  return { ...outline, submissions };
}

interface Refresh {
  at: number;
  done: Promise<unknown>;
}

const refreshes = new WeakMap<Ledger, Map<string, Refresh>>();

/** However much agents send, a venue is asked about an event once a minute at most. The rest share that answer. */
async function freshenSparingly(deps: Dependencies, key: string): Promise<void> {
  const { ledger } = deps;
  const latest = refreshes.get(ledger) ?? new Map<string, Refresh>();
  refreshes.set(ledger, latest);
  const isRecent = (at?: number | null): boolean => typeof at === 'number' && Math.abs(ledger.now() - at) < MINUTE;
  // A failure is on record, so it also holds back an MCP process that is started for each call.
  if (!isRecent(latest.get(key)?.at) && !isRecent(toMillis(readHealth(ledger.db, key).lastError?.at)))
    latest.set(key, { at: ledger.now(), done: freshenRound(deps, key) });
  await latest.get(key)?.done;
}

/** `check` may throw to take a new forecast back before it is committed. */
export async function submitForecast(
  deps: Dependencies,
  agent: Caller,
  sent: AgentForecast,
  written: Stamp,
  check?: (db: Reader, event: EventRow, forecast: Receipt) => void,
): Promise<ForecastReceipt> {
  const { ledger } = deps;
  const { key } = eventFor(ledger.db, sent.event, agent);
  if (!sent.probabilities && !sent.quantiles) throw new UserError('Give `probabilities`, or on a ladder `quantiles`.');
  await freshenSparingly(deps, key);
  // Sorted, so that the order of a JSON object's keys makes no retry a conflict.
  const probabilities =
    sent.probabilities &&
    Object.entries(sent.probabilities)
      .map(([market, probability]) => ({ market, probability }))
      .sort((a, b) => (a.market < b.market ? -1 : 1));
  return writeInGroup(ledger, (tx) => {
    const forecast = recordForecast(tx, agent.id, { ...sent, probabilities }, written);
    if (!forecast.isReplay) check?.(tx, getEvent(tx, key), forecast);
    return receiptOf(tx, key, forecast);
  });
}
