import type { ReactElement } from 'react';
import { againstMarketFigure } from '../../../../shared/charts/against-market.ts';
import { consistencyChart, returnsChart, skillChart } from '../../../../shared/charts/analyses.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { conservatismSheet } from '../../../../shared/presentation/analysis/conservatism.ts';
import { consistencySheet } from '../../../../shared/presentation/analysis/consistency.ts';
import { betsSheet, returnsSheet, withoutMarket } from '../../../../shared/presentation/analysis/returns.ts';
import { skillSheet } from '../../../../shared/presentation/analysis/skill.ts';
import { Explain } from '../../../components/Badge.tsx';
import { type Choice, Select } from '../../../components/Fields.tsx';
import { api } from '../../../state/api.ts';
import { useMarkers } from '../../../state/markers.ts';
import { useScores } from '../Scored.tsx';
import { DiagramCard, FigureCard, Sections, SheetCard, useChoices } from './cards.tsx';
import { Structures } from './Structures.tsx';

export function ConservatismTab(): ReactElement {
  const markerOf = useMarkers();
  const query = useScores((settings) => api.analysis.conservatism.queryOptions({ input: { settings } }));
  return (
    <Sections query={query} what="forecasts and prices" needsPrices>
      {(result) => (
        <>
          <SheetCard result={result} sheetOf={conservatismSheet} />
          <div className="diagrams">
            {result.rows.map(
              (row) =>
                row.onYes && (
                  <DiagramCard
                    key={row.row}
                    row={row}
                    settings={result.settings}
                    height={360}
                    about={`Markets that resolved YES, in ${countOf(row.onYes.gap.events, 'event')}`}
                    figure={againstMarketFigure(row, markerOf(row.displayName))}
                    partOf={({ index }) => row.points[index] && { kind: 'cell', cell: row.points[index].cell }}
                  />
                ),
            )}
          </div>
        </>
      )}
    </Sections>
  );
}

export function ConsistencyTab(): ReactElement {
  const markerOf = useMarkers();
  const query = useScores((settings) => api.analysis.consistency.queryOptions({ input: { settings } }));
  return (
    <Sections
      query={query}
      what="consistency"
      after={({ structures, rows }) => rows.length > 0 && <Structures structures={structures} />}
    >
      {(result) => {
        const figure = consistencyChart(result, markerOf);
        return (
          <>
            <SheetCard result={result} sheetOf={consistencySheet} />
            {figure && (
              <FigureCard
                result={result}
                figure={figure}
                partOf={(_, index) => ({ kind: 'inconsistent', structure: index === 0 ? 'exclusive' : 'nested' })}
              />
            )}
          </>
        );
      }}
    </Sections>
  );
}

export function SkillTab(): ReactElement {
  const markerOf = useMarkers();
  const query = useScores((settings) => api.analysis.skill.queryOptions({ input: { settings } }));
  return (
    <Sections query={query} what="the scores">
      {(result) => {
        const figure = skillChart(result, markerOf);
        return (
          <>
            <SheetCard result={result} sheetOf={skillSheet} />
            {figure && <FigureCard result={result} figure={figure} partOf={() => ({ kind: 'all' })} />}
          </>
        );
      }}
    </Sections>
  );
}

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
  const { riskAversion, fee, bind } = useChoices();
  const markerOf = useMarkers();
  const betting = { riskAversion, fee };
  const query = useScores((settings) =>
    api.analysis.returns.queryOptions({ input: { settings, betting }, select: withoutMarket }),
  );
  return (
    <>
      <div className="row" style={{ gap: 14 }}>
        <Select label="Risk aversion" layout="inline" {...bind('riskAversion')} choices={AVERSIONS} />
        <Select label="Fee" layout="inline" {...bind('fee')} choices={FEES} />
        <span className="muted small">
          <Explain text="At risk aversion 0, each stake goes whole on the side that the forecast finds cheap. Above 0 it is split between YES and NO, until at 1 the share on YES is the stated probability.">
            How bets are placed
          </Explain>
        </span>
      </div>
      <Sections query={query} what="returns" needsPrices>
        {(result) => (
          <>
            <FigureCard
              result={result}
              figure={returnsChart(result, markerOf)}
              partOf={({ curve }, index) => ({ kind: 'bets', events: curve[index]?.events ?? [] })}
            />
            <SheetCard result={result} sheetOf={returnsSheet} />
            <SheetCard result={result} sheetOf={betsSheet} />
          </>
        )}
      </Sections>
    </>
  );
}
