import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { calibrationSheet } from '../../../../shared/presentation/analysis/reliability.ts';
import { Segmented } from '../../../components/Fields.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { choose, useChoices } from '../analysis/choices.ts';
import { Sections } from '../analysis/Sections.tsx';
import { SheetCard } from '../analysis/SheetCard.tsx';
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
  const binned = useQuery(
    api.analysis.calibration.queryOptions({ input: { settings }, placeholderData: keepPreviousData }),
  );
  // It reads every probability and draws outcomes for them, so the binned diagrams do not wait for it.
  const whole = useQuery(
    api.analysis.reliability.queryOptions({
      input: { settings },
      enabled: binned.isSuccess && !binned.isPlaceholderData,
    }),
  );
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
      <Sections query={binned} what="calibration">
        {(result) => {
          const rows = whole.data?.rows.filter(({ provenance }) => provenance === result.rows[0]?.provenance);
          return (
            <>
              <div className="diagrams">
                {(rows ?? (diagram === 'corp' ? [] : result.rows)).map((row) => (
                  <Diagram key={row.row} row={row} settings={result.settings} isCorp={diagram === 'corp'} />
                ))}
              </div>
              <Loaded query={whole} what="the noise floor">
                {(all) => <SheetCard result={{ ...all, rows: rows ?? [] }} sheetOf={calibrationSheet} />}
              </Loaded>
            </>
          );
        }}
      </Sections>
    </Panel>
  );
}
