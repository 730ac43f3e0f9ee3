import { type ReactElement, useState } from 'react';
import type { ScoreRow } from '../../../shared/contract/scores.ts';
import { countOf, formatCount, formatFixed, formatInterval, formatSigned, NO_VALUE } from '../../../shared/format.ts';
import { MIN_EVENTS, type Verdict } from '../../../shared/scoring/verdict.ts';
import { describeCounts, EXCLUSIONS, FLAGS, LONG_SHOT_NOTE, VERDICT_WORDS } from '../../../shared/scoring/wording.ts';
import { useMarkers } from '../../charts/markers.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { differenceScale } from '../../charts/scale.ts';
import { Strip, StripAxis } from '../../charts/Strip.tsx';
import { Badge, type Tone } from '../../components/Badge.tsx';
import { Explain } from '../../components/Explain.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { STANDINGS } from '../../components/Standing.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Metric } from '../scores/Metric.tsx';
import { BehindDialog } from '../analysis/BehindDialog.tsx';
import { gapFigure, gapRow } from './gap-figure.ts';

const VERDICTS: Record<Verdict, [Tone, string]> = {
  better: ['good', 'The whole 95% interval is on the better side of the market'],
  worse: ['bad', 'The whole 95% interval is on the worse side of the market'],
  unclear: ['plain', 'The 95% interval includes no gap at all'],
  tooFew: ['warn', `A verdict takes ${MIN_EVENTS} events with a fresh price`],
};

function VerdictCell({ row: { verdict, pairedEvents, forecasterId, events } }: { row: ScoreRow }): ReactElement {
  if (verdict === null) {
    return (
      <span className="muted small">
        {forecasterId === 'market' ? 'The baseline' : events > 0 && 'No fresh prices'}
      </span>
    );
  }
  const [tone, meaning] = VERDICTS[verdict];
  return (
    <Badge tone={tone} explain={`${meaning}. It rests on ${countOf(pairedEvents, 'event')}.`}>
      {VERDICT_WORDS[verdict]}
    </Badge>
  );
}

function Caveats({ row }: { row: ScoreRow }): ReactElement {
  const { hindsight, ...flags } = row.flags;
  const linesOf = (some: ScoreRow['flags']): string[] =>
    describeCounts(FLAGS, some).map(({ amount, why }) => `${amount} ${why}`);
  const notes = [
    row.provisional && { name: 'provisional', lines: [`Under ${MIN_EVENTS} events, so it has no rank`] },
    row.derived !== null && { name: hindsight ? 'hindsight' : 'how', lines: [row.derived, ...linesOf({ hindsight })] },
    { name: row.provenance === 'backtest' ? 'leak risk' : 'caveats', lines: linesOf(flags) },
    {
      name: row.excluded.failed ? `${row.excluded.failed} failed` : 'left out',
      lines: describeCounts(EXCLUSIONS, row.excluded).map(({ amount, why }) => `${amount} ${why}`),
    },
  ];
  return (
    <span className="below row wrap" style={{ display: 'flex', paddingLeft: 17, rowGap: 0 }}>
      {notes.map(
        (note) =>
          note &&
          note.lines.length > 0 && (
            <Explain key={note.name} text={note.lines.map((line) => <p key={line}>{line}.</p>)}>
              {note.name}
            </Explain>
          ),
      )}
    </span>
  );
}

function scoreColumn(
  metric: 'brier' | 'ece' | 'return',
  score: 'brier' | 'ece' | 'averageReturn',
  digits: number,
): Column<ScoreRow> {
  return {
    id: score,
    header: <Metric name={metric} />,
    right: true,
    width: score === 'averageReturn' ? 96 : 104,
    cell: (row) => (
      <>
        {score !== 'brier' && row.ranks[score] !== null && <span className="rank">#{row.ranks[score]} </span>}
        <span className={row.ranks[score] === 1 ? 'strong' : undefined}>{formatFixed(row[score], digits)}</span>
        <span className="below nowrap">
          {row[score] !== null && formatInterval(row[`${score}Interval`], digits - 1)}
        </span>
        {score === 'averageReturn' && row.longShots && (
          <Badge tone="warn" explain={LONG_SHOT_NOTE}>
            Long shots
          </Badge>
        )}
      </>
    ),
  };
}

/** The rows of one provenance. Scores of different provenance are never ranked together. */
export function Standings({
  provenance,
  rows,
}: {
  provenance: ScoreRow['provenance'];
  rows: ScoreRow[];
}): ReactElement {
  const markerOf = useMarkers();
  const [opened, setOpened] = useState<ScoreRow>();
  const { title, meaning } = STANDINGS[provenance];
  const scale = differenceScale(rows.flatMap((row) => [row.brierVsMarket ?? 0, ...(row.brierVsMarketInterval ?? [])]));
  const differs = new Set(rows.map(({ rounds }) => rounds)).size > 1;
  const columns: Column<ScoreRow>[] = [
    {
      id: 'rank',
      header: <Metric name="rank" />,
      width: 38,
      cell: ({ ranks }) => <span className="muted">{ranks.brier ?? NO_VALUE}</span>,
    },
    {
      id: 'Forecaster',
      cell: (row) => (
        <>
          <button type="button" className="link inherit words forecaster strong" onClick={() => setOpened(row)}>
            <Forecaster name={row.forecaster} label={row.label} />
          </button>
          <Caveats row={row} />
        </>
      ),
    },
    {
      id: 'events',
      header: <Metric name="events" />,
      right: true,
      width: 64,
      cell: (row) => (
        <>
          {formatCount(row.events)}
          <span className="below">{formatCount(row.probabilities)}</span>
        </>
      ),
    },
    scoreColumn('brier', 'brier', 4),
    scoreColumn('ece', 'ece', 4),
    scoreColumn('return', 'averageReturn', 3),
    {
      id: 'gap',
      header: <Metric name="gap" />,
      right: true,
      width: 124,
      cell: (row) =>
        row.verdict && (
          <>
            {formatSigned(row.brierVsMarket, 4)}
            <span className="below nowrap">{formatInterval(row.brierVsMarketInterval, 3)}</span>
          </>
        ),
    },
    {
      id: 'strip',
      header: <StripAxis scale={scale} label="The gap, drawn" />,
      width: '15%',
      cell: (row) => (
        <Strip
          row={gapRow(row, markerOf(row.forecaster))}
          scale={scale}
          describe={({ name }) => `What ${name} said`}
          onDot={() => setOpened(row)}
        />
      ),
    },
    { id: 'Verdict', width: 142, cell: (row) => <VerdictCell row={row} /> },
  ];
  return (
    <Card
      flush
      title={title}
      about={meaning}
      actions={
        <SaveFigure
          figure={gapFigure(`Brier minus the market's, ${provenance}, with 95% intervals`, rows, scale, markerOf)}
        />
      }
      footer={
        differs &&
        'These rows cover different rounds, so their scores and ranks are not like for like. Each gap to the market is.'
      }
    >
      <div className="standings">
        <Table label={`${title} scores`} columns={columns} rows={rows} keyOf={({ row }) => row} minWidth={820} />
      </div>
      {opened && <BehindDialog behind={{ row: opened, part: { kind: 'all' } }} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}
