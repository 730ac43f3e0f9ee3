import { Trophy } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { labelOf, recordFigure } from '../../../../shared/charts/standings.ts';
import { NOT_ADVICE, type RecordResults, type TrackRecord } from '../../../../shared/contract/challenges.ts';
import { countOf, formatFixed, formatPercent } from '../../../../shared/model/format.ts';
import { binName } from '../../../../shared/presentation/analysis/reliability.ts';
import {
  describeRanking,
  judgedRecord,
  metricColumns,
  RECORD,
  rivalInWords,
  shapeLeaderboardTable,
  UNSCORED,
} from '../../../../shared/presentation/challenge-records.ts';
import { answerInWords, scoreInWords } from '../../../../shared/presentation/challenge-words.ts';
import { type Shape, shapeOf } from '../../../../shared/shapes/index.ts';
import { Chart, SaveFigure } from '../../../charts/Chart.tsx';
import { Button } from '../../../components/Button.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { Card, Figures, Panel } from '../../../components/Layout.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { SaveTable } from '../../../components/Menus.tsx';
import { Query } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Verdict } from '../../../components/Verdict.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { useMarkers } from '../../../state/markers.ts';
import { go } from '../../../state/navigation.ts';
import { DerivedButton } from '../DerivedDialog.tsx';
import { Scored, useScores } from '../Scored.tsx';
import { NothingToScore } from '../ScoreFilters.tsx';

function formatBand([low, high]: [number, number]): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

const ACCURACY: Column<TrackRecord> = {
  header: 'Accuracy',
  className: 'minor',
  meaning:
    'How often the likeliest outcome happened, of those settled. A tie is no call. Below it is the 95% interval.',
  right: true,
  cell: ({ accuracy }) => formatPercent(accuracy),
  below: ({ accuracyInterval }) => accuracyInterval && <span className="nowrap">{formatBand(accuracyInterval)}</span>,
};

function verdictCell(record: TrackRecord): ReactElement | null {
  const own = judgedRecord(record);
  return own && <Verdict {...own} subject={`${labelOf(record.forecaster)} against ${record.rival}`} />;
}

export function recordColumns(shape: Shape, records: TrackRecord[], opens: boolean = true): Column<TrackRecord>[] {
  const hasRivals = records.some(({ rival }) => rival);
  return [
    { ...RECORD.rank(records), header: '#', right: false },
    {
      header: 'Forecaster',
      cell: ({ forecaster }) => {
        const name = (
          <span className="row" style={{ maxWidth: 180 }}>
            <Forecaster name={forecaster.displayName} label={labelOf(forecaster)} />
            <span className="muted small">{forecaster.type}</span>
          </span>
        );
        return opens ? (
          <button type="button" className="link inherit">
            {name}
          </button>
        ) : (
          name
        );
      },
    },
    {
      ...RECORD.settled,
      below: ({ settled, answered, settledByHand, corrected, open }) =>
        [
          settled > 0 && answered < 1 && `${formatPercent(answered)} of all`,
          settledByHand > 0 && `${settledByHand} by hand`,
          corrected > 0 && `${corrected} corrected`,
          open > 0 && `${open} open`,
        ].map(
          (line) =>
            line && (
              <div key={line} className="nowrap">
                {line}
              </div>
            ),
        ),
    },
    ...metricColumns(shape, records).map((column) => ({
      ...column,
      className: column.header === 'Points' ? 'minor' : undefined,
      intervalDigits: Math.min(column.digits ?? 3, 3),
    })),
    ...(shapeOf({ shape }).measures.intervals ? [] : [ACCURACY]),
    ...UNSCORED.filter(({ value }) => records.some(value)).map((column) => ({ ...column, className: 'minor' })),
    ...(hasRivals ? [{ ...RECORD.verdict, width: 170, cell: verdictCell, below: rivalInWords }] : []),
  ];
}

const COLUMNS: Column<RecordResults[number]>[] = [
  {
    header: 'Question and answer',
    // It wraps, since a clipped end would hide the day or the probability.
    cell: ({ title }) => (
      <button type="button" className="link inherit words" style={{ whiteSpace: 'normal', textAlign: 'left' }}>
        {title}
      </button>
    ),
    below: ({ answer, rule }) => answerInWords(answer, rule),
  },
  {
    header: 'Result',
    right: true,
    width: 168,
    cell: ({ result }) => <div className="clip">{result}</div>,
    below: ({ score }) => <div className="clip">{scoreInWords(score)}</div>,
  },
];

function Reliability({ record, onBin }: { record: TrackRecord; onBin: (bin?: number) => void }): ReactElement {
  const markerOf = useMarkers();
  const { forecaster, calibration, ece, settled } = record;
  const label = labelOf(forecaster);
  const figure = useMemo(() => recordFigure(record, markerOf), [record, markerOf]);
  return (
    <Card
      title="Calibration"
      about={<div className="clip">{label}</div>}
      footer={`ECE ${formatFixed(ece, 4)} over ${countOf(settled, 'challenge')}`}
      actions={<SaveFigure figure={figure} />}
    >
      <Chart figure={figure} height={390} onPoint={({ index }) => onBin(calibration[index]?.bin)} />
    </Card>
  );
}

function Coverage({ record: { forecaster, coverage } }: { record: TrackRecord }): ReactElement {
  return (
    <Card title={`Interval coverage of ${labelOf(forecaster)}`} about="A share under its level means overconfidence.">
      <Figures
        items={coverage.map(({ level, inside, of, share, band }) => ({
          name: `Inside its ${level * 100}% interval`,
          value: formatPercent(share),
          note: `${inside} of ${of}; ${formatBand(band)}`,
        }))}
      />
    </Card>
  );
}

const MOST_RESULTS = 500;

function Behind({ record }: { record: TrackRecord }): ReactElement {
  const [bin, setBin] = useState<number>();
  const hasIntervals = shapeOf(record).measures.intervals !== undefined;
  const settings = useFilters(({ scores }) => scores);
  const input = { forecaster: record.forecaster.id, shape: record.shape, bin, settings, limit: MOST_RESULTS };
  return (
    <div className={hasIntervals ? 'stack' : 'side-by-side'}>
      {!hasIntervals && <Reliability record={record} onBin={setBin} />}
      {record.coverage.length > 0 && <Coverage record={record} />}
      <Card
        title="Settled answers"
        about={
          bin === undefined
            ? record.settled > MOST_RESULTS && `the latest ${MOST_RESULTS}`
            : `with a probability of ${binName(bin)}`
        }
        actions={bin !== undefined && <Button onPress={() => setBin(undefined)}>Show all</Button>}
        flush
      >
        <Query of={api.challenges.results.queryOptions({ input })} what="the answers">
          {(rows) => (
            <Table
              label="Settled answers"
              minWidth={340}
              maxHeight={406}
              columns={COLUMNS}
              rows={rows}
              onOpen={({ event }) => go({ screen: 'event', id: event })}
            />
          )}
        </Query>
      </Card>
    </div>
  );
}

function Records({ shape, records }: { shape: Shape; records: TrackRecord[] }): ReactElement {
  const [chosenId, setId] = useState<string>();
  const current = records.find(({ forecaster }) => forecaster.id === chosenId) ?? records[0];
  if (!current) {
    return (
      <NothingToScore icon={Trophy} title="No track record yet">
        Publish a challenge and answer it. Whoever enters gets a record of scores and calibration, which grows as
        challenges settle.
      </NothingToScore>
    );
  }
  return (
    <>
      <Table
        label="Track records"
        boxed
        columns={recordColumns(shape, records)}
        rows={records}
        onOpen={({ forecaster }) => setId(forecaster.id)}
        isCurrent={(row) => row === current}
      />
      {current.settled > 0 && <Behind key={current.forecaster.id} record={current} />}
    </>
  );
}

/** The leaderboard of one shape. */
export function TrackRecords({ shape }: { shape: Shape }): ReactElement {
  const query = useScores((input) => api.challenges.leaderboard.queryOptions({ input }));
  const actions = (
    <div className="row">
      <DerivedButton />
      {query.isSuccess && query.data.records.length > 0 && (
        <SaveTable table={shapeLeaderboardTable(shape, query.data)} />
      )}
    </div>
  );
  return (
    <Panel about={`Each forecaster’s track record. ${describeRanking(shape, query.data?.records)}`} actions={actions}>
      <Scored query={query} what="the track records">
        {({ records, excluded }) => (
          <>
            <Records shape={shape} records={records} />
            <LeftOut excluded={excluded} hasScores={records.length > 0} />
            <p className="muted small">{NOT_ADVICE}</p>
          </>
        )}
      </Scored>
    </Panel>
  );
}
