import type { ScoreFilter } from '../../../shared/contract/scores.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { chooser } from './choose.ts';
import { type Row, Rows, type ScoredForecast } from './rows.ts';
import type { ScoredEvent } from './table.ts';
import { Tally } from './tally.ts';

/** The members' forecasts that would count under these settings, chosen apart from the rows that are being scored. */
export function chooseMembers(
  inScope: VariantRow[],
  events: ScoredEvent[],
  minLeadHours: number,
  filter: Pick<ScoreFilter, 'from' | 'to'>,
): { forecasts: ScoredForecast[]; rows: Row[] } {
  const rows = new Rows(inScope, []);
  const own = { rowVariantOf: (variant: VariantRow) => variant, unanswered: null, excluded: new Tally<never>() };
  return { forecasts: events.flatMap(chooser({ ...own, inScope, filter, minLeadHours, rows })), rows: rows.all() };
}
