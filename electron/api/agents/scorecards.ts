import type { OfArenas } from '../../../shared/contract/challenges.ts';
import { DEFAULT_SETTINGS, type ScoreSettings } from '../../../shared/contract/scores.ts';
import { RECENT, type Scorecard } from '../../../shared/contract/scorecard.ts';
import { required } from '../../../shared/model/errors.ts';
import { CHALLENGE_NAMESPACE, isSimulated } from '../../../shared/model/event-key.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { verdictOf } from '../../../shared/presentation/challenge-records.ts';
import { rankColumn, verdictLineOf } from '../../../shared/presentation/score-tables.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import { arenaTries, questionsIn, standingsView } from '../../ledger/queries/arenas.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import type { Reader } from '../../ledger/sql.ts';
import { readShapeLeaderboard } from '../../questions/challenges/records.ts';
import { OWN_CHALLENGES } from '../../questions/challenges/store.ts';
import { readFilterChoices } from '../../scoring/table/choices.ts';
import { gapTo, lossIn, meansByEvent } from '../../scoring/table/means.ts';
import type { Row } from '../../scoring/table/rows.ts';
import { select } from '../../scoring/table/select.ts';
import type { Source } from '../../scoring/table/table.ts';
import { totalsOf } from '../../scoring/table/totals.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';

interface Question {
  seq: number;
  key: string;
  title: string;
  settledAt: number | null;
}

function named({ key, title }: Question): Scorecard['open']['latest'][number] {
  return { event: key, title, isSimulated: isSimulated(key) };
}

/** One for markets, and one for each shape. */
function viewsOf(db: Source, arenas?: string[]): ScoreSettings[] {
  return [undefined, ...readFilterChoices(db).shapes].flatMap((shape) =>
    arenas ? (standingsView(db, arenas, shape) ?? []) : { ...DEFAULT_SETTINGS, filter: shape ? { shape } : {} },
  );
}

function resultsOf(rows: { row: Row; shape: Shape | null }[], privates: Set<number>): Scorecard['results'] {
  const all = rows.flatMap(({ row, shape }) =>
    meansByEvent(row.forecasts, lossIn).map(({ event, value }) => ({ row, shape, event, loss: value })),
  );
  const timeOf = ({ event }: (typeof all)[number]): number => event.row.settledAt ?? Number.MAX_SAFE_INTEGER;
  return all
    .filter(({ event }) => !privates.has(event.row.seq))
    .sort((a, b) => timeOf(b) - timeOf(a) || b.event.row.seq - a.event.row.seq)
    .slice(0, RECENT)
    .map(({ row, shape, event, loss }) => {
      const priced = shape ? [] : row.forecasts.filter((one) => one.event === event);
      return {
        ...named(event.row),
        shape,
        provenance: row.identity.provenance,
        settledAt: toInstant(event.row.settledAt),
        loss,
        brierVsMarket: meansByEvent(priced, gapTo(DEFAULT_SETTINGS.baseline))[0]?.value ?? null,
      };
    });
}

const ENTERED = `SELECT e.seq, key, title, settled_at AS settledAt, forecaster, max(standing = 'late') AS isLate,
    max(standing != 'late') AS isInTime
  FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN events e ON e.seq = f.event
  WHERE forecaster IN (SELECT value FROM json_each(?)) AND asked_by IS NULL GROUP BY e.seq, forecaster ORDER BY max(f.seq) DESC`;

/** What every entrant was asked, and has been settled. */
const SET = `SELECT e.seq, key, title, settled_at AS settledAt, coalesce(ended_at, scheduled_close) AS closedAt
  FROM events e JOIN entries ON entries.seq = resolution
  WHERE settled_at IS NOT NULL AND body ->> 'cancelled' IS NULL
    AND iif(collection = '${CHALLENGE_NAMESPACE}', e.seq IN (${OWN_CHALLENGES}), key IN (SELECT event FROM arena_events))
  ORDER BY settled_at DESC`;

interface Entrant {
  seq: number;
  id: string;
  name: string;
  joinedAt: number;
}

type Attendance = Pick<Scorecard, 'open' | 'late' | 'missed'>;

function attendanceOf(
  db: Reader,
  agents: Entrant[],
  privates: Set<number>,
  arenas?: string[],
): (agent: Entrant) => Attendance {
  const entered = Map.groupBy(
    db.all<Question & Record<'forecaster' | 'isLate' | 'isInTime', number>>(
      ENTERED,
      JSON.stringify(agents.map(({ seq }) => seq)),
    ),
    ({ forecaster }) => forecaster,
  );
  const offered = arenas && new Set(questionsIn(db, arenas));
  const set = db.all<Question & { closedAt: number }>(SET).filter(({ key }) => offered?.has(key) ?? true);
  const listed = (questions: Question[]): Scorecard['open'] => {
    const shown = questions.filter(({ seq }) => !privates.has(seq));
    return { total: shown.length, latest: shown.slice(0, RECENT).map(named) };
  };
  return (agent) => {
    const own = entered.get(agent.seq) ?? [];
    const answered = new Set(own.map(({ seq }) => seq));
    return {
      open: listed(own.filter(({ isInTime, settledAt }) => isInTime && settledAt === null)),
      late: listed(own.filter(({ isLate }) => isLate)),
      missed: listed(set.filter(({ seq, closedAt }) => closedAt > agent.joinedAt && !answered.has(seq))),
    };
  };
}

function rankAmong<Placed extends { tiedAt: number | null }>(rows: Placed[]): (row: Placed) => string {
  return required(rankColumn(rows).text, 'wording of a rank');
}

/** Every agent's at once, as a rank takes the whole leaderboard. They hold no answer to an open question. */
export function readScorecards(db: Source, { arenas }: OfArenas = {}): Scorecard[] {
  const agents =
    db.all<Entrant>(`SELECT seq, id, name, recorded_at AS joinedAt FROM forecasters JOIN entries USING (seq)
    WHERE type = 'agent' AND signer = (SELECT author FROM head) ORDER BY seq`);
  const [views, tries] = [viewsOf(db, arenas), arenas && arenaTries(db, ...arenas)];
  const privates = privateEvents(db, 'agents');
  const markets = views.flatMap((view) => (view.filter.shape ? [] : readLeaderboard(db, view, tries).rows));
  const challenges = views.flatMap((view) => {
    const records = view.filter.shape ? readShapeLeaderboard(db, view, tries).records : [];
    const rankOf = rankAmong(records);
    return records.map((record) => ({ ...record, rankInWords: rankOf(record), verdictInWords: verdictOf(record) }));
  });
  const scored = Map.groupBy(
    views.flatMap((view) => select(db, view).rows.map((row) => ({ row, shape: view.filter.shape ?? null }))),
    ({ row }) => row.identity.forecasterId,
  );
  const [rankOf, attendance] = [rankAmong(markets), attendanceOf(db, agents, privates, arenas)];
  return agents.map((agent) => {
    const { id, name } = agent;
    const rows = scored.get(id) ?? [];
    const forecastsIn = (key: string): Row['forecasts'] =>
      rows.find(({ row, shape }) => !shape && row.identity.row === key)?.row.forecasts ?? [];
    return {
      id,
      name,
      markets: markets
        .filter(({ forecasterId }) => forecasterId === id)
        .map((row) => ({
          ...row,
          rankInWords: rankOf(row),
          verdictInWords: verdictLineOf(row),
          calibration: totalsOf(forecastsIn(row.row)).calibration()?.points ?? [],
        })),
      challenges: challenges.filter(({ forecaster }) => forecaster.id === id),
      results: resultsOf(rows, privates),
      ...attendance(agent),
    };
  });
}
