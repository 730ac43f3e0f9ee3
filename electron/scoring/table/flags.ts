import { showsSources } from '../../../shared/model/common.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import type { Flag } from '../../../shared/scoring/wording.ts';
import type { ForecastRow } from '../../ledger/queries/forecasts.ts';
import { wasRecalled } from '../../ledger/queries/recall.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';

type Flagged = Pick<ForecastRow, 'round' | 'context' | 'standing' | 'drifted'>;

interface ContextRow {
  undated: number;
  later: number;
  retrospective: number;
}

/** The ways in which a backtest might know more than its context's moment allowed. */
function leaksOf(
  db: Reader,
  forecast: Flagged,
  variant: VariantRow,
  roundAt: number | null,
  mayBeRecalled: boolean,
): Flag[] {
  const flags: Flag[] = [];
  if (variant.provider && !abilitiesOf({ provider: variant.provider }).takesPrompt) flags.push('outsideAgent');
  else if (variant.cutoff === null) flags.push('cutoffUnknown');
  else if (roundAt === null || variant.cutoff > roundAt) flags.push('cutoffLater');
  if (mayBeRecalled && wasRecalled(db, variant.forecaster, forecast.round)) flags.push('recalled');
  if (forecast.context !== null && variant.mode !== null && showsSources(variant.mode)) {
    const context = db.get<ContextRow>(
      'SELECT undated, later, retrospective FROM contexts WHERE seq = ?',
      forecast.context,
    );
    if (context?.undated) flags.push('undatedSources');
    if (context?.later || context?.retrospective) flags.push('laterSources');
  }
  return flags;
}

/** The caveats that belong to a forecast itself, whatever the score settings. Looking for a recall is slow. */
export function flagsOf(
  db: Reader,
  forecast: Flagged,
  variant: VariantRow,
  roundAt: number | null,
  mayBeRecalled: boolean = true,
): Flag[] {
  const flags = forecast.standing === 'backtest' ? leaksOf(db, forecast, variant, roundAt, mayBeRecalled) : [];
  return forecast.drifted ? ['drifted', ...flags] : flags;
}
