import { type RowIdentity, rowIdentity } from '../../../shared/contract/scores.ts';
import type { Exclusion, Flag } from '../../../shared/scoring/wording.ts';
import { labelOf, signedBy, type VariantRow } from '../../ledger/queries/variants.ts';
import { valueAt } from '../../ledger/vectors.ts';
import type { Columns } from './columns.ts';
import type { Derivation } from './derivations.ts';
import type { Prediction } from './score-forecast.ts';
import type { ScoredEvent } from './table.ts';
import { Tally } from './tally.ts';

/** A row of the table: what one forecaster, or the market, said in one round. */
export interface ScoredForecast {
  row: Row;
  event: ScoredEvent;
  /** The event's own, unless it is derived. */
  columns: Columns;
  at: number;
  /** Where its round starts in the event's columns, with the market's rows. */
  market: number;
  /** What a derived forecaster said, since no entry holds it. */
  derived?: Prediction;
}

export function roundOf({ columns, at }: ScoredForecast): number {
  return columns.round[at] ?? 0;
}

/** The seq of its entry; null for the market and for a derived forecaster. */
export function entryOf({ row, columns, at, derived }: ScoredForecast): number | null {
  return row.variant && !derived ? (columns.seq[at] ?? null) : null;
}

export function leadOf({ columns, at }: ScoredForecast): number | null {
  return valueAt(columns.lead, at);
}

export function byProvenance(a: Pick<RowIdentity, 'provenance'>, b: Pick<RowIdentity, 'provenance'>): number {
  const order = rowIdentity.shape.provenance.options;
  return order.indexOf(a.provenance) - order.indexOf(b.provenance);
}

/** One row of the leaderboard, before any mean is taken. Its forecasts are in order of event key. */
export interface Row {
  /** Counts from 0, in the order in which rows were met. */
  number: number;
  identity: RowIdentity;
  /** Null for the market. */
  variant: VariantRow | null;
  forecasts: ScoredForecast[];
  excluded: Tally<Exclusion>;
  flags: Tally<Flag>;
}

export const MARKET = 'market';

const ORDINARY = { arm: null, derived: null };

export function marketIdentity(provenance: RowIdentity['provenance']): RowIdentity {
  const name = { forecaster: MARKET, label: MARKET, forecasterId: MARKET };
  return { row: `${MARKET}/${provenance}`, ...name, signer: null, promptId: null, mode: null, provenance, ...ORDINARY };
}

function identify(variant: VariantRow | null, provenance: RowIdentity['provenance'], all: VariantRow[]): RowIdentity {
  if (!variant) return marketIdentity(provenance);
  const { name, forecasterId, signer, promptId, mode, arm } = variant;
  const apart = [...(arm ? [arm.study, arm.name] : []), ...(variant.isMerged ? [signer] : [])];
  const row = [forecasterId, promptId, mode, provenance, ...apart].join('/');
  const label = labelOf(variant, all);
  return { row, forecaster: name, label, forecasterId, signer, promptId, mode, provenance, ...ORDINARY, arm };
}

/** Makes each row when it is first asked for. */
export class Rows {
  readonly #all: Row[] = [];
  /** By the variant's seq. The market's is 0, which no entry has. */
  readonly #byVariant = new Map<number, Row[]>();
  readonly #variants: VariantRow[];
  readonly #derivations: Derivation[];

  constructor(variants: VariantRow[], derivations: Derivation[]) {
    this.#derivations = derivations;
    this.#variants = variants;
  }

  of(variant: VariantRow | null, provenance: RowIdentity['provenance']): Row {
    const own = this.#byVariant.get(variant?.seq ?? 0);
    if (own) for (const row of own) if (row.identity.provenance === provenance) return row;
    const identity = this.#identify(variant, provenance);
    const row: Row = {
      number: this.#all.length,
      identity,
      variant,
      forecasts: [],
      excluded: new Tally(),
      flags: new Tally(),
    };
    this.#byVariant.set(variant?.seq ?? 0, [...(own ?? []), row]);
    this.#all.push(row);
    return row;
  }

  #identify(variant: VariantRow | null, provenance: RowIdentity['provenance']): RowIdentity {
    const identity = identify(variant, provenance, this.#variants);
    const derivation = this.#derivations.find((one) => one.variant === variant);
    if (!derivation) return identity;
    const { isMerged, signer } = derivation.variant;
    const label = `${derivation.name} (derived${isMerged ? `, ${signedBy(signer)}` : ''})`;
    return { ...identity, label, derived: derivation.description };
  }

  all(): Row[] {
    return [...this.#all];
  }
}
