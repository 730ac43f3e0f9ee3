import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { betsSheet, describeBetting, returnsSheet } from '../../../../shared/presentation/analysis/returns.ts';
import { LONG_SHOT_NOTE } from '../../../../shared/scoring/wording.ts';
import { withLooks } from '../../../charts/looks.ts';
import { profitFigure } from '../../../charts/profit.ts';
import { Explain } from '../../../components/Badge.tsx';
import { type Choice, Select } from '../../../components/Fields.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { useMarkers } from '../../../state/markers.ts';
import { choose, useChoices } from './choices.ts';
import { FigureCard } from './FigureCard.tsx';
import { Sections } from './Sections.tsx';
import { SheetCard } from './SheetCard.tsx';

const AVERSIONS: Choice<number>[] = [
  [0, '0: all on one side'],
  [0.1, '0.1'],
  [0.25, '0.25'],
  [0.5, '0.5'],
  [0.75, '0.75'],
  [1, '1: in step with belief'],
];
const FEES = [0, 0.5, 1, 2, 3, 4, 5, 7, 10].map(
  (percent): Choice<number> => [percent / 100, percent ? `${percent}% of each stake` : 'None'],
);

export function ReturnsTab(): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const { riskAversion, fee } = useChoices();
  const markerOf = useMarkers();
  const input = { settings, betting: { riskAversion, fee } };
  const query = useQuery(api.analysis.returns.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <>
      <div className="row" style={{ gap: 14 }}>
        <Select
          label="Risk aversion"
          layout="inline"
          value={riskAversion}
          choices={AVERSIONS}
          onChange={(chosen) => choose({ riskAversion: chosen })}
        />
        <Select label="Fee" layout="inline" value={fee} choices={FEES} onChange={(chosen) => choose({ fee: chosen })} />
        <span className="muted small">
          <Explain text="At risk aversion 0, each stake goes whole on the side that the forecast finds cheap. Above 0 it is split between YES and NO, until at 1 the share on YES is the stated probability.">
            How bets are placed
          </Explain>
        </span>
      </div>
      <Sections query={query} what="returns" needsPrices>
        {(result, provenance) => {
          const dominated = result.rows.filter(({ longShots }) => longShots).map(({ label }) => label);
          return (
            <>
              {dominated.length > 0 && (
                <Notice tone="warn">
                  {dominated.join(', ')}: {LONG_SHOT_NOTE}
                </Notice>
              )}
              <FigureCard
                result={result}
                figure={profitFigure(
                  `Cumulative profit, ${provenance} (${describeBetting(result.betting)})`,
                  withLooks(result.rows, markerOf),
                )}
                behindOf={({ series, index }) => {
                  const row = result.rows.find((one) => one.row === series);
                  return row && { row, part: { kind: 'bets', events: row.curve[index]?.events ?? [] } };
                }}
              />
              <SheetCard result={result} sheetOf={returnsSheet} />
              <SheetCard result={result} sheetOf={betsSheet} />
            </>
          );
        }}
      </Sections>
    </>
  );
}
