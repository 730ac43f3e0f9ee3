import { standing } from '../../../shared/model/common.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { readEntry } from '../../ledger/entries.ts';
import { readRegistrations, registrationOf } from '../../ledger/queries/experiments.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import { memoized } from '../../ledger/sql.ts';
import { TRAITS } from '../table/columns.ts';
import type { Home } from '../table/home.ts';
import type { Provenance, Row } from '../table/rows.ts';
import { readTable, type ScoredEvent, type Source } from '../table/table.ts';
import { isSelfSet } from './own-questions.ts';

const STANDINGS = standing.options.length;

/** The variants that have forecast this shape and under which standing, each as one number. */
function marksIn(table: ScoredEvent[], shape: string): Set<number> {
  const marks = new Set<number>();
  for (const event of table) {
    if (event.row.shape !== shape || isSelfSet(event)) continue;
    const { variant, standing: places, traits } = event.columns;
    for (let at = 0; at < variant.length; at++) {
      const seq = variant[at] ?? 0;
      if (seq > 0 && !((traits[at] ?? 0) & TRAITS.failed)) marks.add(seq * STANDINGS + (places[at] ?? 0));
    }
  }
  return marks;
}

/** By the table, which is another whenever the ledger has grown, and then by shape. */
const knownMarks = new WeakMap<ScoredEvent[], Map<string, Set<number>>>();

/** Every row that a signer has had under one provenance and shape, whether or not it is shown. */
interface Family {
  size: number;
  /** Between two arms of one forecaster, over all of the signer's studies: any of them could have been the one shown. */
  armPairs: number;
}

export type FamilyOf = (signer: string | null, provenance: Provenance) => Family;

/** Retired versions, prompts, studies' arms, and withdrawn imports and derived forecasters were all tries. */
export function familiesOf(db: Source, shape: string): FamilyOf {
  const table = readTable(db);
  const byShape = knownMarks.get(table) ?? new Map<string, Set<number>>();
  knownMarks.set(table, byShape);
  const present = memoized(byShape, shape, () => marksIn(table, shape));
  const all = readVariants(db);
  const definitions = db
    .column("SELECT seq FROM entries WHERE kind = 'derivation'")
    .map((seq) => readEntry(db, seq, 'derivation').body)
    .filter((body) => body.type !== 'withdrawal');
  const registrations = readRegistrations(db);
  const pairsIn = (arms: VariantRow[]): number => {
    const registered = arms[0]?.arm && registrationOf(registrations, arms[0].signer, arms[0].arm.study);
    // A mean of arms is compared too, and has no variant.
    const means = registered?.comparisons.filter(
      ({ candidate }) => !registered.arms.some(({ name }) => name === candidate),
    );
    return pairsAmong(arms.length) + (means?.length ?? 0);
  };
  const withdrawn = db.column<string>(
    `SELECT signer FROM (SELECT DISTINCT variant, import, shape FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal
       JOIN events ON events.seq = event WHERE variant IS NOT NULL) JOIN variants ON variants.seq = variant WHERE shape = ?`,
    shape,
  );
  const known = new Map<string, Family>();
  return (signer, provenance) => {
    const key = `${signer} ${provenance}`;
    const held = known.get(key);
    if (held) return held;
    const place = standing.options.findIndex((one) => one === provenance);
    const anyones = all.filter(({ seq }) => present.has(seq * STANDINGS + place));
    const variants = anyones.filter((one) => one.signer === signer);
    // A challenge's row takes a forecaster's answers however it was asked.
    const rows = new Set(variants.map((one) => (shape === 'markets' || one.arm ? one.seq : -one.forecaster)));
    const derived = definitions.filter(
      ({ written, members }) =>
        written.author === signer &&
        members.some(({ forecaster }) => anyones.some((one) => one.forecasterId === forecaster)),
    );
    const studied = Map.groupBy(
      variants.filter(({ arm }) => arm),
      ({ forecaster, arm }) => `${forecaster} ${arm?.study}`,
    );
    const armPairs = sumOf([...studied.values()].map(pairsIn));
    const takenBack = provenance === 'imported' ? withdrawn.filter((one) => one === signer).length : 0;
    const family = { size: Math.max(1, rows.size + derived.length + takenBack), armPairs };
    known.set(key, family);
    return family;
  };
}

export function pairsAmong(count: number): number {
  return Math.max(1, (count * (count - 1)) / 2);
}

/** How many comparisons could have been shown in place of this one. `second` is null for the market. */
export function triesOf(familyOf: FamilyOf, row: Row, second: Row | null, homeOf: (row: Row) => Home): number {
  const first = row.identity;
  const family = familyOf(first.signer, first.provenance);
  // A bundle may hold one of a family, and then its signer states the size.
  const size = Math.max(family.size, homeOf(row).tries);
  if (!second) return size;
  const { signer, provenance, arm, forecasterId } = second.identity;
  const other = familyOf(signer, provenance);
  if (other !== family) return size * Math.max(other.size, homeOf(second).tries);
  const isStudied = arm && arm.study === first.arm?.study && forecasterId === first.forecasterId;
  return isStudied ? Math.max(family.armPairs, homeOf(row).armTries) : pairsAmong(size);
}
