import type { ScoreFilter, ScoreSettings } from '../../shared/contract/scores.ts';
import type { Exclusion } from '../../shared/scoring/wording.ts';
import type { VariantRow } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { type Candidate, candidatesOf, type Statement } from './candidates.ts';
import type { ScoringEvent } from './load.ts';
import { type Row, Rows } from './rows.ts';
import { eventsWithFailures } from './stored-forecasts.ts';
import { Tally } from './tally.ts';

export type MemberForecast = Candidate & { statement: Statement };

/** The members' forecasts that would count under these settings, chosen apart from the rows that are being scored. */
export function chooseMembers(
  db: Reader,
  members: VariantRow[],
  events: ScoringEvent[],
  settings: ScoreSettings,
  period: Pick<ScoreFilter, 'from' | 'to'>,
): { forecasts: MemberForecast[]; rows: Row[] } {
  const rows = new Rows(members, []);
  const selector = {
    db,
    settings: { ...settings, filter: period },
    variants: new Map(members.map((member) => [member.seq, member])),
    eventsWithFailures: eventsWithFailures(db),
    rows,
    excluded: new Tally<Exclusion>(),
  };
  const forecasts = events
    .flatMap((event) => candidatesOf(selector, event))
    .filter((candidate): candidate is MemberForecast => candidate.statement !== null);
  return { forecasts, rows: rows.all().filter(({ variant }) => variant !== null) };
}
