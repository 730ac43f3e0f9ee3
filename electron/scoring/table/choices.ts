import type { FilterChoices, ScoreFilter } from '../../../shared/contract/scores.ts';
import { shape } from '../../../shared/shapes/index.ts';
import { filterNamesOf } from '../../ledger/queries/names.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { EVENT_STANDS, withdrawnVariants } from '../../ledger/queries/withdrawals.ts';
import type { Reader } from '../../ledger/sql.ts';
import { ordinaryVariants, readDerivations } from './derivations.ts';
import { passes } from './load.ts';

/** What a filter may call a variant's prompt: `name@version`, or the bare name for every version. */
export function promptNamesOf({ promptName, promptVersion }: VariantRow): string[] {
  return promptName === null ? [] : [`${promptName}@${promptVersion}`, promptName];
}

export function readFilterChoices(db: Reader): FilterChoices {
  const variants = ordinaryVariants(db);
  const gone = withdrawnVariants(db);
  const listed = variants.filter(({ seq }) => !gone.has(seq));
  const holds = (test: string): boolean =>
    Boolean(db.get(`SELECT 1 FROM events WHERE ${test} AND asked_by IS NULL AND ${EVENT_STANDS}`));
  const others = holds("shape = 'number' AND NOT sealed") ? 'settled_at IS NOT NULL' : 'true';
  return {
    forecasters: [
      ...new Set(filterNamesOf([...listed, ...readDerivations(db, variants).map(({ variant }) => variant)])),
    ],
    prompts: [...new Set(variants.flatMap((variant) => promptNamesOf(variant)[0] ?? []))],
    shapes: shape.options.filter((one) => holds(`shape = '${one}'`)),
    showsNumbers: holds("shape = 'number'") && !holds(`shape != 'number' AND ${others}`),
  };
}

/** Whether the way in which a variant was asked passes the filter. */
export function wasAskedAs(filter: ScoreFilter, variant: VariantRow): boolean {
  const hasPrompt = !filter.prompts?.length || promptNamesOf(variant).some((name) => passes(filter.prompts, name));
  return hasPrompt && passes(filter.modes, variant.mode);
}
