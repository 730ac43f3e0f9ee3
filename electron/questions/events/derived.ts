import type { DerivedView } from '../../../shared/contract/events.ts';
import { scoreSettings } from '../../../shared/contract/scores.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import { type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { emptyVector, packVector, valueAt } from '../../ledger/vectors.ts';
import { flagsIn } from '../../scoring/table/columns.ts';
import { readDerivations } from '../../scoring/table/derivations.ts';
import { deriver } from '../../scoring/table/derive.ts';
import { DEFAULT_PRICING } from '../../scoring/table/load.ts';
import { Rows, roundOf } from '../../scoring/table/rows.ts';
import { eventScorer } from '../../scoring/table/score-event.ts';
import { type Source, scoredEvent } from '../../scoring/table/table.ts';
import { shownMarkets } from './views.ts';

/** The screen shows each member's latest forecast, however near the close. */
const SETTINGS = scoreSettings.parse({ minLeadHours: 0 });

/** Scoring passes over an event that has not resolved. This one resolves at the end of time, with no outcome. */
function asIfResolved(event: EventRow, markets: number): EventRow {
  if (event.settledAt !== null) return event;
  return { ...event, settledAt: Number.POSITIVE_INFINITY, outcomes: packVector(emptyVector(markets)) };
}

/** Worked out by the code that scores them. A fitted one reads its member's whole history, so this runs in a worker. */
export function readDerivedForecasts(db: Source, name: string): DerivedView[] {
  const row = eventNamed(db, name);
  const markets = shownMarkets(db, row);
  const variants = readVariants(db);
  const derivations = readDerivations(db, variants);
  if (derivations.length === 0) return [];
  const resolved = asIfResolved(row, markets.length);
  const event = scoredEvent(resolved, eventScorer(db)(resolved, DEFAULT_PRICING), 0);
  const derive = deriver(db, SETTINGS, new Rows(variants, derivations), [event]);
  return derivations.flatMap((derivation) =>
    derive(derivation).flatMap((forecast) => {
      const { columns, at, derived } = forecast;
      const { identity } = forecast.row;
      if (!derived || identity.provenance === 'none') return [];
      return {
        id: `${derivation.id} ${roundOf(forecast)}`,
        type: 'derived' as const,
        round: idAt(db, roundOf(forecast)),
        forecaster: identity.displayName,
        label: identity.label,
        description: derivation.description,
        answer: derived.answer ?? null,
        standing: identity.provenance,
        madeAt: toInstant(valueAt(columns.time, at)),
        flags: flagsIn(columns.flags[at] ?? 0),
        probabilities: markets.map(({ slot }) => valueAt(derived.probabilities, slot)),
      };
    }),
  );
}
