import { type Withholding, withholding } from '../../../shared/contract/bundles.ts';
import type { ShapeLeaderboard } from '../../../shared/contract/challenges.ts';
import { type Leaderboard, scoreSettings } from '../../../shared/contract/scores.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { isAgentsQuestion } from '../../../shared/model/event-key.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import { arenaContents, arenaTries } from '../../ledger/queries/arenas.ts';
import { type EventRow, versionsOf } from '../../ledger/queries/events.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import type { Reader } from '../../ledger/sql.ts';
import { readShapeLeaderboard } from '../../questions/challenges/records.ts';
import { eventsOf } from '../../scoring/table/load.ts';
import { readTable, type ScoredEvent, type Source } from '../../scoring/table/table.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';
import { entriesOn } from '../bundles/exporting/choose.ts';
import { findSecrets, type Secrets } from '../bundles/exporting/secrets.ts';
import { planTexts } from '../bundles/exporting/withhold.ts';
import { type Seal, sealsOf } from './seals.ts';

/** What a site may show of one read of the ledger. */
export interface PublicContents {
  /** The events and challenges that are listed, in order of key. */
  events: EventRow[];
  /** By seq, the listed events of which a page shows only the terms, and who gave which commitment. */
  seals: Map<number, Seal>;
  /** The kinds of text that stay out. */
  withhold: Withholding[];
  /** The seqs of the private questions that stay out. */
  privates: Set<number>;
  /** Whether a text gives away one that stays out. */
  isSecret: Secrets;
  /** For scores, calibration and track records. It scores only the listed events, and nothing that is sealed. */
  scored: Source;
  /** Of markets, or of the challenges of one shape. An arena's verdicts allow for the other arenas. */
  leaderboard(shape?: Shape): Leaderboard;
  /** The track records of one shape, under the same allowance. */
  records(shape: Shape): ShapeLeaderboard;
  /**
   * For one event's page. Through it `readEntry`, `readBlob`, `isWithheld` and traces find withheld every text that stays
   * out, as they would in the site's bundle. So are all texts of other events, and of this one if it is sealed.
   */
  readerFor(event: number): Reader;
}

/** The one decision of what is public. It notes nothing as seen, and so unseals nothing for the owner. */
export function publicContents(db: Source, { arena, include }: SiteSettings, now: number): PublicContents {
  const scope = arena === undefined ? undefined : new Set(Object.values(arenaContents(db, arena)).flat());
  const privates = include.includes('private') ? new Set<number>() : privateEvents(db);
  // A question that an agent sets itself is a stranger's text, and no part of the contest.
  const all = eventsOf(db).filter((event) => !privates.has(event.seq) && !isAgentsQuestion(event));
  const events = all.filter(({ key }) => scope?.has(key) ?? true);
  const [listed, allSeals] = [new Set(events.map(({ seq }) => seq)), sealsOf(db, all, now)];
  const seals = new Map([...allSeals].filter(([seq]) => listed.has(seq)));
  const withhold = withholding.options.filter((kind) => !include.includes(kind));
  // With no score, a sealed event only counts as unresolved or cancelled, which verdicts must know.
  const givesAway = ({ row, columns }: ScoredEvent): boolean =>
    allSeals.has(row.seq) && row.resolution !== null && columns.loss.some((loss) => !Number.isNaN(loss));
  const table = readTable(db).filter((event) => !privates.has(event.row.seq) && !givesAway(event));
  const scored = { ...db, kept: { table: scope ? table.filter(({ row }) => listed.has(row.seq)) : table } };
  let secrets: Secrets | undefined;
  const isSecret: Secrets = (text) => (secrets ??= findSecrets(db, withhold))(text);
  function scoring(shape?: Shape): Parameters<typeof readLeaderboard> {
    const own = events.filter((event) => event.shape === (shape ?? 'markets'));
    const keys = own.sort((a, b) => a.seq - b.seq).map(({ key }) => key);
    // An empty list would pass every event.
    if (arena === undefined || keys.length === 0) return [scored, scoreSettings.parse({ filter: { shape } })];
    const view = scoreSettings.parse({ filter: { shape, events: keys, provenances: ['live'] } });
    return [{ ...db, kept: { table } }, view, arenaTries(db, arena)];
  }
  return {
    events,
    seals,
    withhold,
    privates,
    isSecret,
    scored,
    leaderboard: (shape) => readLeaderboard(...scoring(shape)),
    records: (shape) => readShapeLeaderboard(...scoring(shape)),
    readerFor(event) {
      const isShut = seals.has(event) || !listed.has(event);
      const seqs = isShut ? versionsOf(db, event).filter(() => listed.has(event)) : entriesOn(db, event);
      const { texts, inline } = planTexts(db, seqs, withhold, isSecret);
      const held = new Set(inline.map(({ text }) => text));
      return {
        ...db,
        withholds: (text) => (typeof text === 'string' ? isShut || held.has(text) : texts.get(text.hash) !== null),
      };
    },
  };
}
