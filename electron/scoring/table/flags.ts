import { showsSources } from '../../../shared/model/common.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import type { Flag } from '../../../shared/scoring/wording.ts';
import type { ForecastRow } from '../../ledger/queries/forecasts.ts';
import { wasRecalled } from '../../ledger/queries/recall.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';

/** The caveats that belong to a forecast itself, whatever the score settings. Looking for a recall is slow. */
export function flagsOf(
  db: Reader,
  forecast: Pick<ForecastRow, 'round' | 'context' | 'standing' | 'drifted'>,
  variant: VariantRow,
  roundAt: number | null,
  mayBeRecalled: boolean = true,
): Flag[] {
  const flags: Flag[] = forecast.drifted ? ['drifted'] : [];
  if (forecast.standing !== 'backtest') return flags;
  // The ways in which a backtest might know more than its context's moment allowed.
  if (variant.provider && !abilitiesOf({ provider: variant.provider }).takesPrompt) flags.push('outsideAgent');
  else if (variant.cutoff === null) flags.push('cutoffUnknown');
  else if (roundAt === null || variant.cutoff > roundAt) flags.push('cutoffLater');
  if (mayBeRecalled && wasRecalled(db, variant.forecaster, forecast.round)) flags.push('recalled');
  if (forecast.context !== null && variant.mode !== null && showsSources(variant.mode)) {
    const sql = 'SELECT undated, later, retrospective FROM contexts WHERE seq = ?';
    const context = db.get<{ undated: number; later: number; retrospective: number }>(sql, forecast.context);
    if (context?.undated) flags.push('undatedSources');
    if (context?.later || context?.retrospective) flags.push('laterSources');
  }
  return flags;
}
