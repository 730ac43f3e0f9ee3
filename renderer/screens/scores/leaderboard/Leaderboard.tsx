import { memo, type ReactElement } from 'react';
import type { Marker } from '../../../../shared/charts/markers.ts';
import { differenceScale } from '../../../../shared/charts/scales.ts';
import { gapFigure } from '../../../../shared/charts/standings.ts';
import type { Leaderboard as Board, ScoreRow, ScoreSettings } from '../../../../shared/contract/scores.ts';
import { countOf, formatCount, formatSigned } from '../../../../shared/model/format.ts';
import {
  LEADERBOARD,
  leaderboardTable,
  rankColumn,
  rankingInWords,
} from '../../../../shared/presentation/score-tables.ts';
import { textOf } from '../../../../shared/presentation/tables.ts';
import { BRIER_CONVENTION, INTERVAL_NOTE } from '../../../../shared/scoring/wording.ts';
import { SaveFigure } from '../../../charts/Chart.tsx';
import { Strip, StripAxis } from '../../../charts/Strip.tsx';
import { STANDINGS } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { RowName } from '../../../components/Forecaster.tsx';
import { Card, Panel } from '../../../components/Layout.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { SaveTable } from '../../../components/Menus.tsx';
import { Notice } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api, queryClient } from '../../../state/api.ts';
import { useMarkers } from '../../../state/markers.ts';
import { showBehind } from '../BehindDialog.tsx';
import { DerivedButton } from '../DerivedDialog.tsx';
import { Scored, useScores } from '../Scored.tsx';
import { NothingToScore } from '../ScoreFilters.tsx';
import { GapCell, RowNotes, ScoreCell, VerdictCell } from './cells.tsx';

function stripColumn(
  rows: ScoreRow[],
  markerOf: (name: string) => Marker,
  open: (row: ScoreRow) => void,
): Column<ScoreRow> {
  const scale = differenceScale(rows.flatMap((row) => [row.brierVsMarket ?? 0, ...(row.brierVsMarketInterval ?? [])]));
  return {
    header: <StripAxis scale={scale} label="The gap, drawn" />,
    className: 'drawn-gap',
    width: '14%',
    cell(row) {
      const { verdict, label, displayName, brierVsMarket: value, brierVsMarketInterval: band } = row;
      const dots =
        verdict && value !== null ? [{ id: row.row, name: label, marker: markerOf(displayName), value }] : [];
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

function columnsOf(
  { rows, settings }: Pick<Board, 'rows' | 'settings'>,
  markerOf: (name: string) => Marker,
): Column<ScoreRow>[] {
  const open = (row: ScoreRow): void => showBehind(row, { kind: 'all' }, settings);
  const scoreColumn = (score: 'brier' | 'ece' | 'averageReturn'): Column<ScoreRow> => ({
    ...LEADERBOARD[score],
    className: score,
    width: score === 'averageReturn' ? 84 : 'var(--score-width)',
    cell: (row) => <ScoreCell row={row} score={score} />,
  });
  const hasReturns = rows.some((row) => LEADERBOARD.averageReturn.value(row) !== null);
  const hasGaps = rows.some(({ verdict }) => verdict !== null);
  const gap = { ...LEADERBOARD.gap, width: 126, cell: (row: ScoreRow) => <GapCell row={row} /> };
  return [
    { ...rankColumn(rows), header: '#', right: false, width: 46 },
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
      meaning: `${LEADERBOARD.events.meaning} Below is the share of this table’s events that it answered.`,
      width: 76,
      cell: ({ events, probabilities }) => (
        <span title={countOf(probabilities, 'probability', 'probabilities')}>{formatCount(events)}</span>
      ),
      below: (row) => row.events > 0 && <span className="nowrap">{textOf(LEADERBOARD.coverage, row)} of all</span>,
    },
    scoreColumn('brier'),
    scoreColumn('ece'),
    ...(hasReturns ? [scoreColumn('averageReturn')] : []),
    ...(hasGaps ? [gap, stripColumn(rows, markerOf, open)] : []),
    {
      ...LEADERBOARD.verdict,
      width: 'var(--verdict-width)',
      cell: (row) => <VerdictCell row={row} settings={settings} />,
    },
  ];
}

export function ScoreTable({ label, ...board }: Pick<Board, 'rows' | 'settings'> & { label: string }): ReactElement {
  const columns = columnsOf(board, useMarkers());
  return (
    <div className="standings">
      <Table label={label} columns={columns} rows={board.rows} keyOf={({ row }) => row} minWidth={560} />
    </div>
  );
}

/** The rows of one provenance. Scores of different provenance are never ranked together. */
function Standings({ provenance, rows, settings }: Board & Pick<ScoreRow, 'provenance'>): ReactElement {
  const markerOf = useMarkers();
  const { title, meaning } = STANDINGS[provenance];
  const isPartial = rows.some(({ coverage: share }) => share > 0 && share < 1);
  const notes = [
    rankingInWords(rows),
    isPartial && 'Rows answered different events, so Brier, ECE and return are not like for like.',
  ];
  const saved = gapFigure(rows, settings, markerOf);
  return (
    <Card
      flush
      title={title}
      about={meaning}
      actions={saved && <SaveFigure {...saved} />}
      footer={notes.filter(Boolean).join(' ')}
    >
      <ScoreTable label={`${title} scores`} rows={rows} settings={settings} />
    </Card>
  );
}

/** Not drawn again as a filter changes, which would hold back the request for the new scores. */
const Tables = memo(function Tables({ board }: { board: Board }): ReactElement[] {
  return [...Map.groupBy(board.rows, ({ provenance }) => provenance)].map(([provenance, own]) => (
    <Standings key={provenance} {...board} provenance={provenance} rows={own} />
  ));
});

export function readLeaderboardAhead(input: ScoreSettings): void {
  void queryClient.prefetchQuery(api.scores.leaderboard.queryOptions({ input }));
}

export function Leaderboard(): ReactElement {
  const query = useScores((input) => api.scores.leaderboard.queryOptions({ input }));
  const actions = (
    <div className="row">
      <DerivedButton />
      {query.isSuccess && query.data.rows.length > 0 && <SaveTable table={leaderboardTable(query.data)} />}
    </div>
  );
  return (
    <Panel
      about="Each forecaster beside the market, and whether the gap can be told from luck. Open a verdict for its reasons."
      actions={actions}
    >
      <Scored query={query} what="scores">
        {({ rows, excluded }) => (
          <>
            {rows.length === 0 && <NothingToScore />}
            {rows.length > 0 && rows.every(({ provenance }) => provenance === 'none') && (
              <Notice action={<Button to={{ screen: 'events' }}>Go to events</Button>}>
                Only the market has a score here. To set a forecaster beside it, ask a model or import its forecasts.
              </Notice>
            )}
            {query.data && <Tables board={query.data} />}
            <LeftOut excluded={excluded} hasScores={rows.length > 0} />
            <p className="muted small">
              {BRIER_CONVENTION} {INTERVAL_NOTE}
            </p>
          </>
        )}
      </Scored>
    </Panel>
  );
}
