import type { FilterChoices } from '../../../shared/contract/scores.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { readDerivations } from './derivations.ts';

/** What a filter may call a variant's prompt: `name@version`, or the bare name for every version. */
export function promptNamesOf({ promptName, promptVersion }: VariantRow): string[] {
  return promptName === null ? [] : [`${promptName}@${promptVersion}`, promptName];
}

export function readFilterChoices(db: Reader): FilterChoices {
  const variants = readVariants(db).filter(({ arm }) => arm === null);
  return {
    forecasters: [...new Set([...variants, ...readDerivations(db, variants)].map(({ name }) => name))],
    prompts: [...new Set(variants.flatMap((variant) => promptNamesOf(variant)[0] ?? []))],
  };
}
