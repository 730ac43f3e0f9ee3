import type { ScoreFilter, ScoreSettings } from '../../../shared/contract/scores.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { type Candidate, candidatesOf, selectorOf } from './candidates.ts';
import type { Source } from './kept.ts';
import type { ScoringEvent } from './load.ts';
import type { Statement } from './made.ts';
import { type Row, Rows } from './rows.ts';

export type MemberForecast = Candidate & { statement: Statement };

/** The members' forecasts that would count under these settings, chosen apart from the rows that are being scored. */
export function chooseMembers(
  db: Source,
  members: VariantRow[],
  events: ScoringEvent[],
  settings: ScoreSettings,
  period: Pick<ScoreFilter, 'from' | 'to'>,
): { forecasts: MemberForecast[]; rows: Row[] } {
  const rows = new Rows(members, []);
  const selector = selectorOf(db, { ...settings, filter: period }, members, rows);
  const forecasts = events
    .flatMap((event) => candidatesOf(selector, event))
    .filter((candidate): candidate is MemberForecast => candidate.statement !== null);
  return { forecasts, rows: rows.all().filter(({ variant }) => variant !== null) };
}
