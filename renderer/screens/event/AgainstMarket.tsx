import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ScoreRow } from '../../../shared/contract/scores.ts';
import { formatFixed, formatSigned } from '../../../shared/model/format.ts';
import { withoutOverrides } from '../../../shared/model/overrides.ts';
import { LEADERBOARD } from '../../../shared/presentation/score-tables.ts';
import { describeCounts, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import { STANDINGS } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { gapOf, type Lens, type Pointer, pointingAt, type Said, type ShownEvent } from './lens.ts';

interface Distance extends Pick<Said, 'id' | 'forecaster' | 'label'> {
  mean: number;
  widest: { market: number; label: string; gap: number };
}

export function forecasterColumn<Row extends Pick<Said, 'forecaster' | 'label'>>(pointer: Pointer): Column<Row> {
  return {
    header: 'Forecaster',
    cell: ({ forecaster, label }) => (
      <button type="button" className="link inherit whole-cell" {...pointingAt(pointer, label)}>
        <Forecaster name={forecaster} label={withoutOverrides(label)} />
      </button>
    ),
  };
}

function distanceOf(event: ShownEvent, forecast: Said): Distance | [] {
  const gaps = event.markets.flatMap(({ label }, market) => {
    const gap = gapOf(event, forecast, market);
    return gap === null ? [] : { market, label, gap };
  });
  const [widest] = gaps.sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  if (!widest || forecast.standing === 'late') return [];
  return { ...forecast, widest, mean: gaps.reduce((sum, { gap }) => sum + Math.abs(gap), 0) / gaps.length };
}

/** Who disagrees with the market, and where. Absent until a forecast has a price beside it. */
export function Distances({ lens, pointer }: { lens: Lens; pointer: Pointer }): ReactElement | null {
  const rows = lens.forecasts.flatMap((forecast) => distanceOf(lens.event, forecast)).sort((a, b) => b.mean - a.mean);
  if (rows.length === 0) return null;
  const columns: Column<Distance>[] = [
    forecasterColumn(pointer),
    {
      header: 'Mean gap',
      meaning:
        'How far its probabilities are from the prices of its own round, in points: the mean over the markets that have both.',
      right: true,
      width: 80,
      cell: ({ mean }) => <span className="strong">{formatFixed(mean * 100, 1)}</span>,
    },
    {
      header: 'Widest',
      width: '40%',
      cell: ({ widest: { label, gap } }) => (
        <span className="row">
          <span className="clip grow" title={label}>
            {label}
          </span>
          {formatSigned(gap * 100, 1)}
        </span>
      ),
    },
  ];
  return (
    <Card flush title="Against the market" about="Furthest first">
      <Table
        label="Against the market"
        columns={columns}
        rows={rows}
        minWidth={320}
        maxHeight={rows.length > 7 ? 290 : undefined}
        onOpen={({ id, widest }) => {
          lens.chooseMarket(widest.market);
          lens.openForecast(id);
        }}
      />
    </Card>
  );
}

/** One event has no interval. */
const SCORES: Column<ScoreRow>[] = [
  { ...LEADERBOARD.brier, interval: undefined, width: 64 },
  { ...LEADERBOARD.gap, interval: undefined, width: 106 },
  { ...LEADERBOARD.averageReturn, interval: undefined, width: 68 },
];

function Scores({ rows, pointer }: { rows: ScoreRow[]; pointer: Pointer }): ReactElement {
  const isMixed = new Set(rows.map(({ provenance }) => provenance)).size > 1;
  const name: Column<ScoreRow> = {
    header: 'Forecaster',
    cell: ({ forecaster, label, provenance }) => (
      <div {...pointingAt(pointer, label)}>
        <Forecaster name={forecaster} label={label} />
        {isMixed && <span className="below">{STANDINGS[provenance].title}</span>}
      </div>
    ),
  };
  return (
    <Table
      label="Scores on this event"
      columns={[name, ...SCORES]}
      rows={rows}
      minWidth={340}
      maxHeight={rows.length > 7 ? 290 : undefined}
    />
  );
}

export function EventScores({ event, pointer }: { event: string; pointer: Pointer }): ReactElement {
  const { baseline, minLeadHours: usualLead } = useFilters(({ scores }) => scores);
  const [ignoresLead, setIgnoresLead] = useState(false);
  const minLeadHours = ignoresLead ? 0 : usualLead;
  const query = useQuery(
    api.scores.leaderboard.queryOptions({ input: { baseline, minLeadHours, filter: { events: [event] } } }),
  );
  const leftOut = describeCounts(EXCLUSIONS, query.data?.excluded ?? {}).map(({ amount, why }) => `${amount} ${why}`);
  const footer = (
    <div className="row">
      <span className="grow">
        {ignoresLead ? 'With no minimum lead, unlike the Leaderboard.' : 'One event says little about skill.'}
        {' Each gap is to the market in the rounds that the forecaster answered.'}
        {leftOut.length > 0 && ` Left out: ${leftOut.join('; ')}.`}
      </span>
      {query.data?.excluded.insideMinLead && <Button onPress={() => setIgnoresLead(true)}>Count them anyway</Button>}
    </div>
  );
  return (
    <Card flush title="Scores on this event" about="Over all its rounds" footer={footer}>
      <Loaded query={query} what="scores">
        {({ rows }) => rows.length > 0 && <Scores rows={rows} pointer={pointer} />}
      </Loaded>
    </Card>
  );
}
