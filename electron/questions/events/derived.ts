import type { DerivedView } from '../../../shared/contract/events.ts';
import { scoreSettings } from '../../../shared/contract/scores.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import { type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { emptyVector, packVector, valueAt } from '../../ledger/vectors.ts';
import { selectorOf } from '../../scoring/table/candidates.ts';
import { readDerivations } from '../../scoring/table/derivations.ts';
import { derivedCandidates } from '../../scoring/table/derive.ts';
import type { Source } from '../../scoring/table/kept.ts';
import { loadEvent, variantsOf } from '../../scoring/table/load.ts';
import { Rows } from '../../scoring/table/rows.ts';
import { shownMarkets } from './views.ts';

/** The screen shows each member's latest word, however near the close. */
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
  const event = loadEvent(db, asIfResolved(row, markets.length), SETTINGS.baseline);
  const variants = variantsOf(db);
  const derivations = readDerivations(db, variants);
  const selector = selectorOf(db, SETTINGS, [], new Rows(variants, derivations));
  return derivations.flatMap((derivation) =>
    derivedCandidates(selector, derivation, [event]).flatMap(({ row: { identity }, round, statement, time }) => {
      if (!statement || identity.provenance === 'none') return [];
      return {
        id: `${derivation.id} ${round.seq}`,
        type: 'derived' as const,
        round: idAt(db, round.seq),
        forecaster: derivation.name,
        label: identity.label,
        description: derivation.description,
        standing: identity.provenance,
        madeAt: toInstant(time),
        flags: [...new Set(statement.flags)],
        probabilities: markets.map(({ slot }) => valueAt(statement.probabilities, slot)),
      };
    }),
  );
}
