import { type Withholding, withholding } from '../../../shared/contract/bundles.ts';
import type { ShapeLeaderboard } from '../../../shared/contract/challenges.ts';
import { type Leaderboard, scoreSettings } from '../../../shared/contract/scores.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { isAgentsQuestion } from '../../../shared/model/event-key.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import { arenaContents, arenaTries } from '../../ledger/queries/arenas.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import type { Reader } from '../../ledger/sql.ts';
import { readShapeLeaderboard } from '../../questions/challenges/records.ts';
import { eventsOf } from '../../scoring/table/load.ts';
import { readTable, type ScoredEvent, type Source } from '../../scoring/table/table.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';
import { type SiteEntries, siteEntries } from './entries.ts';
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
  /** The entries and texts that are public, for pages and bundle alike. They are chosen when first asked for. */
  entries(): SiteEntries;
  /** For scores, calibration and track records. It scores only the listed events, and nothing that is sealed. */
  scored: Source;
  /** Of markets, or of the challenges of one shape. An arena's verdicts allow for the other arenas. */
  leaderboard(shape?: Shape): Leaderboard;
  /** The track records of one shape, under the same allowance. */
  records(shape: Shape): ShapeLeaderboard;
  /**
   * For one event's page. Through it `readEntry`, `readBlob`, `isWithheld` and traces find withheld every text that stays
   * out, as they would in the site's bundle. So is every text of a sealed event.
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
  const open = events.filter(({ seq }) => !seals.has(seq));
  let [chosen, inline]: [SiteEntries?, Set<unknown>?] = [];
  const entries = (): SiteEntries =>
    (chosen ??= siteEntries(db, { open, privates, withhold, isOfArena: arena !== undefined }));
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
    entries,
    scored,
    leaderboard: (shape) => readLeaderboard(...scoring(shape)),
    records: (shape) => readShapeLeaderboard(...scoring(shape)),
    readerFor(event) {
      const isShut = seals.has(event) || !listed.has(event);
      const { texts, inline: uses } = entries().shown;
      const held = (inline ??= new Set(uses.map(({ text }) => text)));
      return {
        ...db,
        withholds: (text) => isShut || (typeof text === 'string' ? held.has(text) : texts.get(text.hash) !== null),
      };
    },
  };
}
