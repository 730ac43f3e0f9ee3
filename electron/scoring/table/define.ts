import type { DerivedForecaster, DerivedList, NewDerived } from '../../../shared/contract/derived.ts';
import { ensembleMethod } from '../../../shared/model/derivation.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { labelOf, readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Derivation, readDerivations } from './derivations.ts';
import { oneNamed } from './naming.ts';
import { MARKET } from './rows.ts';

function view({ id, name, method, description, definedAt }: Derivation): DerivedForecaster {
  return { id, name, method, description, definedAt: toInstant(definedAt) };
}

function ordinaryVariants(db: Reader): VariantRow[] {
  return readVariants(db).filter(({ arm }) => arm === null);
}

function idOf({ forecasterId, promptId, mode, signer, isMerged }: VariantRow): string {
  return [forecasterId, promptId, mode, ...(isMerged ? [signer] : [])].join('/');
}

export function listDerived(db: Reader): DerivedList {
  const variants = ordinaryVariants(db);
  const sql = "SELECT seq FROM entries WHERE kind = 'derivation' AND body ->> 'type' = 'withdrawal'";
  return {
    derived: readDerivations(db, variants).map(view),
    removed: db.all(sql).length,
    members: variants.map((variant) => ({ id: idOf(variant), label: labelOf(variant, variants) })),
  };
}

function checkShape({ method, marketWeight }: NewDerived, members: VariantRow[]): void {
  const isEnsemble = ensembleMethod.safeParse(method).success;
  if (new Set(members).size < members.length) throw new UserError('Name each member once.');
  if (isEnsemble && members.length < 2) throw new UserError('An ensemble takes two forecasters or more.');
  if (!isEnsemble && members.length > 1) throw new UserError(`The method "${method}" takes one forecaster.`);
  if (marketWeight !== undefined && method !== 'blend') throw new UserError('Only a blend has a market share.');
}

export function addDerived({ ledger }: Dependencies, request: NewDerived): Promise<DerivedForecaster> {
  const written = ledger.stamp();
  const { name, method, marketWeight } = request;
  return ledger.write((tx) => {
    const variants = ordinaryVariants(tx);
    const taken = [...tx.all<{ name: string }>('SELECT name FROM forecasters'), ...readDerivations(tx, variants)];
    if (name.toLowerCase() === MARKET || taken.some((other) => other.name === name)) {
      throw new UserError(`The name "${name}" is taken.`);
    }
    const namesOf = (variant: VariantRow): string[] => [idOf(variant), labelOf(variant, variants), variant.name];
    const chosen = request.members.map((one) => oneNamed(one, variants, namesOf, 'has no recorded forecasts'));
    checkShape(request, chosen);
    const members = chosen.map(({ forecasterId, promptId, mode, signer, isMerged }) => ({
      forecaster: forecasterId,
      prompt: promptId ?? undefined,
      mode: mode ?? undefined,
      signer: isMerged ? signer : undefined,
    }));
    tx.append('derivation', { type: 'definition', name, method, members, marketWeight, written });
    return view(required(readDerivations(tx, variants).at(-1), 'derivation'));
  });
}

export function removeDerived({ ledger }: Dependencies, name: string): Promise<DerivedForecaster> {
  const written = ledger.stamp();
  return ledger.write((tx) => {
    const derivations = readDerivations(tx, ordinaryVariants(tx));
    const derivation = oneNamed(name, derivations, (one) => [one.id, one.name], 'is not a derived forecaster');
    tx.append('derivation', { type: 'withdrawal', definition: derivation.id, written });
    return view(derivation);
  });
}
