import type { ReactElement } from 'react';
import { calibrationSheet } from '../../../../shared/presentation/analysis/reliability.ts';
import { Panel } from '../../../components/Layout.tsx';
import { Segmented } from '../../../components/Segmented.tsx';
import { Loading } from '../../../components/States.tsx';
import { api, client } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { choose, useChoices } from '../analysis/choices.ts';
import { Sections } from '../analysis/Sections.tsx';
import { SheetCard } from '../analysis/SheetCard.tsx';
import { useInStages } from '../use-in-stages.ts';
import { Diagram } from './Diagram.tsx';

const DIAGRAMS = [
  ['binned', 'Binned'],
  ['corp', 'CORP'],
] as const;

const BANDS = {
  binned:
    'Bands are 95% intervals for how often each bin came true. Where one covers the dashed line, the gap could be chance.',
  corp: 'The curve is the best fit that never falls, with no bins to choose. A calibrated forecaster’s lies in the grey band 95% of the time at each point, so a short stray can be chance.',
};

export function Calibration(): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const diagram = useChoices((choices) => choices.diagram);
  const query = useInStages(
    api.analysis.firstReliability.queryKey({ input: { settings } }),
    (options) => client.analysis.firstReliability({ settings }, options),
    (options) => client.analysis.reliability({ settings }, options),
  );
  const isPending = query.data?.pending;
  return (
    <Panel about="When a forecaster says 70%, does it happen 70% of the time? On the dashed line it does. Click a point for its forecasts.">
      <div className="row">
        <Segmented
          label="Diagram"
          value={diagram}
          choices={DIAGRAMS}
          onChange={(chosen) => choose({ diagram: chosen })}
        />
        <p className="grow muted small">{BANDS[diagram]}</p>
      </div>
      <Sections query={query} what="calibration">
        {(result) => (
          <>
            <div className="diagrams">
              {!(isPending && diagram === 'corp') &&
                result.rows.map((row) => (
                  <Diagram key={row.row} row={row} settings={result.settings} isCorp={diagram === 'corp'} />
                ))}
            </div>
            {isPending ? <Loading what="the noise floor" /> : <SheetCard result={result} sheetOf={calibrationSheet} />}
          </>
        )}
      </Sections>
    </Panel>
  );
}
