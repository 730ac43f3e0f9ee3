import type { ReactElement } from 'react';
import type { ScoreRow, ScoreSettings } from '../../../../shared/contract/scores.ts';
import { formatCount, formatSigned, NO_VALUE } from '../../../../shared/model/format.ts';
import { LEADERBOARD } from '../../../../shared/presentation/score-tables.ts';
import type { Figure } from '../../../charts/figure.ts';
import { forestFigure } from '../../../charts/forest.ts';
import { SaveFigure } from '../../../charts/SaveFigure.tsx';
import { differenceScale } from '../../../charts/scale.ts';
import { Strip, StripAxis } from '../../../charts/Strip.tsx';
import { smallPrint } from '../../../components/caveats.ts';
import { RowName } from '../../../components/Forecaster.tsx';
import { Card } from '../../../components/Layout.tsx';
import { STANDINGS } from '../../../components/Standing.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { type Marker, useMarkers } from '../../../state/markers.ts';
import { showBehind } from '../BehindDialog.tsx';
import { GapCell, hasGap, RowNotes, ScoreCell, VerdictCell } from './cells.tsx';

const INTERVALS = [
  ['brier', 'brier', 'brierInterval'],
  ['ece', 'ece', 'eceInterval'],
  ['return', 'averageReturn', 'averageReturnInterval'],
  ['brier_vs_market', 'brierVsMarket', 'brierVsMarketInterval'],
] as const;

function tableOf(rows: ScoreRow[]): ReturnType<Figure['table']> {
  const scores = INTERVALS.flatMap(([name]) => [name, `${name}_low`, `${name}_high`]);
  return [
    ['forecaster', 'provenance', 'events', 'probabilities', ...scores, 'verdict'],
    ...rows.map((row) => [
      row.label,
      row.provenance,
      row.events,
      row.probabilities,
      ...INTERVALS.flatMap(([, score, interval]) => [row[score], ...(row[interval] ?? [null, null])]),
      row.verdict,
    ]),
  ];
}

/** The picture shows the gaps to the market, and the table holds every score. Null if no row has a gap. */
function gapFigure(title: string, rows: ScoreRow[], markerOf: (name: string) => Marker): Figure | null {
  const gaps = rows.flatMap(({ verdict, forecaster, label, brierVsMarket: value, brierVsMarketInterval: interval }) =>
    verdict === null || value === null
      ? []
      : {
          label: verdict === 'tooFew' ? `${label}, provisional` : label,
          marker: markerOf(forecaster),
          value,
          interval,
        },
  );
  if (gaps.length === 0) return null;
  return forestFigure({ title, table: () => tableOf(rows) }, 'Brier minus the market’s (below 0 beats it)', gaps);
}

const open = (row: ScoreRow): void => showBehind(row, { kind: 'all' });

function stripColumn(rows: ScoreRow[], markerOf: (name: string) => Marker): Column<ScoreRow> {
  const scale = differenceScale(rows.flatMap((row) => [row.brierVsMarket ?? 0, ...(row.brierVsMarketInterval ?? [])]));
  return {
    header: <StripAxis scale={scale} label="The gap, drawn" />,
    width: '15%',
    cell(row) {
      const { verdict, label, forecaster, brierVsMarket: value, brierVsMarketInterval: band } = row;
      const dots = verdict && value !== null ? [{ id: row.row, name: label, marker: markerOf(forecaster), value }] : [];
      return (
        <Strip
          row={{ band: verdict && band, tick: null, dots }}
          scale={scale}
          describe={() => `${label}: ${formatSigned(value, 4)}`}
          onDot={() => open(row)}
        />
      );
    },
  };
}

function columnsOf(rows: ScoreRow[], markerOf: (name: string) => Marker): Column<ScoreRow>[] {
  const isRanked = rows.length > 1;
  const scoreColumn = (score: 'brier' | 'ece' | 'averageReturn'): Column<ScoreRow> => ({
    ...LEADERBOARD[score],
    width: score === 'averageReturn' ? 92 : 104,
    cell: (row) => <ScoreCell row={row} score={score} isRanked={isRanked} />,
  });
  return [
    {
      ...LEADERBOARD.rank,
      header: '#',
      right: false,
      width: 38,
      cell: ({ ranks }) => <span className="muted">{(isRanked && ranks.brier) || NO_VALUE}</span>,
    },
    {
      ...LEADERBOARD.forecaster,
      cell: (row) => (
        <>
          <button type="button" className="link inherit strong" onClick={() => open(row)}>
            <RowName row={row} />
          </button>
          <RowNotes row={row} />
        </>
      ),
    },
    {
      ...LEADERBOARD.events,
      width: 64,
      cell: ({ events }) => formatCount(events),
      below: ({ probabilities }) => formatCount(probabilities),
    },
    scoreColumn('brier'),
    scoreColumn('ece'),
    scoreColumn('averageReturn'),
    { ...LEADERBOARD.gap, width: 124, cell: (row) => hasGap(row) && <GapCell row={row} /> },
    stripColumn(rows, markerOf),
    { ...LEADERBOARD.verdict, width: 142, cell: (row) => <VerdictCell row={row} /> },
  ];
}

interface Props {
  provenance: ScoreRow['provenance'];
  rows: ScoreRow[];
  settings: ScoreSettings;
}

/** The rows of one provenance. Scores of different provenance are never ranked together. */
export function Standings({ provenance, rows, settings }: Props): ReactElement {
  const markerOf = useMarkers();
  const { title, meaning } = STANDINGS[provenance];
  const differs = new Set(rows.map(({ rounds }) => rounds)).size > 1;
  const columns = columnsOf(rows, markerOf);
  const figure = gapFigure(`Brier against the market, ${provenance}`, rows, markerOf);
  return (
    <Card
      flush
      title={title}
      about={meaning}
      actions={figure && <SaveFigure figure={figure} notes={smallPrint(settings, rows)} />}
      footer={
        differs &&
        'These rows cover different rounds, so their scores and ranks are not like for like. Each gap to the market is.'
      }
    >
      <div className="standings">
        <Table label={`${title} scores`} columns={columns} rows={rows} minWidth={590} />
      </div>
    </Card>
  );
}
