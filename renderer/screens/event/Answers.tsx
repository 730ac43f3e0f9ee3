import type { ReactElement } from 'react';
import { NOT_ADVICE } from '../../../shared/contract/challenges.ts';
import type { ChallengeView, ForecastView } from '../../../shared/contract/events.ts';
import { countOf, formatQuantity } from '../../../shared/model/format.ts';
import { SCORE_DIGITS } from '../../../shared/presentation/challenge-records.ts';
import { answerInWords, consensusInWords } from '../../../shared/presentation/challenge-words.ts';
import { POINTS_CAVEAT } from '../../../shared/shapes/direction/index.ts';
import type { Spread } from '../../../shared/shapes/display.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { type DotRow, dotPlot } from '../../charts/dot-plot.ts';
import type { Figure } from '../../charts/figure.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { Strip, StripAxis } from '../../charts/Strip.tsx';
import { quantityScale } from '../../charts/scale.ts';
import { Card } from '../../components/Layout.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { useMarkers } from '../../state/markers.ts';
import { forecasterColumn } from './Distances.tsx';
import type { Lens, Pointer } from './lens.ts';

type Submission = NonNullable<ForecastView['submission']>;

interface Row extends DotRow, Submission, Pick<ForecastView, 'id' | 'forecaster' | 'label'> {
  words: string;
  spread: Spread | undefined;
}

/** Those with no score keep their order, after the rest. */
function lossOf({ score }: Submission): number {
  return score ? (score.points === null ? (score.brier ?? 0) : -score.points) : Number.MAX_VALUE;
}

function scoreColumns({ rule }: ChallengeView, rows: Row[]): Column<Row>[] {
  return shapeOf(rule)
    .measures.shown.filter(({ field }) => rows.some(({ score }) => score && score[field] !== null))
    .map(({ field, name, meaning }) => ({
      header: name,
      meaning,
      digits: SCORE_DIGITS[field],
      width: name.length > 6 ? 92 : 72,
      value: ({ score }) => score?.[field],
    }));
}

function spreadTable(rows: Row[]): ReturnType<Figure['table']> {
  return [
    ['forecaster', 'centre', 'level', 'low', 'high', 'observed'],
    ...rows.flatMap(
      ({ label, spread, tick }) =>
        spread?.intervals.map(({ level, range }) => [label, spread.centre, level, ...range, tick]) ?? [],
    ),
  ];
}

/** Each forecaster's last answer in time, with its scores. A spread is drawn beside the observed value. */
export function Answers({
  lens,
  pointer,
  challenge,
}: {
  lens: Lens;
  pointer: Pointer;
  challenge: ChallengeView;
}): ReactElement | null {
  const { rule, settlement, consensus, entrants, status, title } = challenge;
  const markerOf = useMarkers();
  const tick = settlement?.value ? Number(settlement.value) : null;
  const rows = lens.forecasts
    .flatMap((forecast): Row[] => {
      if (forecast.type === 'derived' || !forecast.submission || forecast.submission.status === 'late') return [];
      const { id, forecaster, label, submission } = forecast;
      const spread = shapeOf(rule).display.spread?.(submission.answer);
      const dots = spread ? [{ id, name: label, marker: markerOf(forecaster), value: spread.centre }] : [];
      const intervals = spread?.intervals.map(({ range }) => range);
      return [
        {
          ...submission,
          id,
          forecaster,
          label,
          words: answerInWords(submission.answer, rule),
          spread,
          band: null,
          tick,
          dots,
          intervals,
        },
      ];
    })
    .sort((a, b) => lossOf(a) - lossOf(b));
  if (rows.length === 0) return null;

  const levels = rows[0]?.spread?.intervals.map(({ level }) => `${level * 100}%`).join(', ');
  const scale = levels && quantityScale([tick ?? [], ...rows.flatMap(({ intervals = [] }) => intervals)].flat());
  const key =
    levels &&
    `Bars: the central ${levels} of each answer.${tick === null ? '' : ` Line: the observed ${settlement?.value}.`}`;
  const drawn: Column<Row>[] = scale
    ? [
        {
          header: <StripAxis scale={scale} label="Intervals" />,
          width: '32%',
          cell: (row) => <Strip row={row} scale={scale} describe={({ value }) => formatQuantity(value)} />,
        },
      ]
    : [];
  const figure =
    scale &&
    dotPlot(
      { title, notes: [key ?? ''], table: () => spreadTable(rows) },
      rows.map((row) => ({ ...row, note: row.words })),
      scale,
    );
  const caveat = status === 'settled' && shapeOf(rule).scoring === 'confidence-points' && POINTS_CAVEAT;
  return (
    <Card
      flush
      title="Answers"
      about={`${countOf(entrants, 'entrant')}${consensus ? ` · ${consensusInWords(consensus)}` : ''}`}
      actions={figure && <SaveFigure figure={figure} />}
      footer={[key, caveat, NOT_ADVICE].filter(Boolean).join(' ')}
    >
      <Table
        label="Answers"
        columns={[
          forecasterColumn(pointer),
          ...drawn,
          { header: 'Answer', value: ({ words }) => words },
          ...scoreColumns(challenge, rows),
        ]}
        rows={rows}
        keyOf={({ id }) => id}
        minWidth={scale ? 560 : 380}
        maxHeight={rows.length > 10 ? 420 : undefined}
        onOpen={({ id }) => lens.openForecast(id)}
      />
    </Card>
  );
}
