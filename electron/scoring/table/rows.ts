import type { RowIdentity } from '../../../shared/contract/scores.ts';
import type { Exclusion, Flag } from '../../../shared/scoring/wording.ts';
import { labelOf, signedBy } from '../../ledger/queries/labels.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import type { Derivation } from './derivations.ts';
import type { ScoringRound } from './load.ts';
import { Tally } from './tally.ts';

/** What one forecaster, or the market, said in one round that counts. */
export interface Answer {
  round: ScoringRound;
  /** The forecast's seq; null for the market and for a derived forecaster. */
  forecast: number | null;
  /** By slot, and NaN wherever there is nothing to score. It may be the round's own prices, so never change it. */
  probabilities: Float64Array;
  /** Milliseconds to the event's end; null if unknown. */
  lead: number | null;
  /** Its round's prices were fresh enough to compare it with. */
  isComparable: boolean;
  /** The same for two answers of one round that had the same context; null if unknown. */
  shown: string | null;
}

/** One row of the leaderboard, before any score is worked out. Its answers are in order of event key. */
export interface Row {
  identity: RowIdentity;
  /** Null for the market. */
  variant: VariantRow | null;
  answers: Answer[];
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
    const row: Row = { identity, variant, answers: [], excluded: new Tally(), flags: new Tally() };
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
