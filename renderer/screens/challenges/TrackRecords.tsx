import { useQuery } from '@tanstack/react-query';
import { Trophy } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { NOT_ADVICE, type TrackRecord } from '../../../shared/contract/challenges.ts';
import { countOf, formatFixed, formatPercent } from '../../../shared/model/format.ts';
import { describeRanking, recordTable } from '../../../shared/presentation/challenge-records.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import { Chart } from '../../charts/Chart.tsx';
import { reliabilityFigure } from '../../charts/reliability.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { Figures } from '../../components/Figures.tsx';
import { Card } from '../../components/Layout.tsx';
import { SaveTable } from '../../components/SaveTable.tsx';
import { Segmented } from '../../components/Segmented.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { useMarkers } from '../../state/markers.ts';
import { labelOf } from './parts.tsx';
import { Results } from './Results.tsx';
import { formatBand, recordColumns } from './record-columns.tsx';

function Reliability({
  record,
  onBin,
}: {
  record: TrackRecord;
  onBin: (bin: number | undefined) => void;
}): ReactElement {
  const markerOf = useMarkers();
  const { forecaster, calibration, shape, ece, settled } = record;
  const label = labelOf(forecaster);
  const figure = useMemo(
    () =>
      reliabilityFigure(
        {
          label: `${label} on ${SHAPE_NAMES[shape].toLowerCase()} challenges`,
          provenance: 'live',
          points: calibration,
        },
        markerOf(forecaster.name),
      ),
    [label, shape, calibration, forecaster.name, markerOf],
  );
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

function Coverage({ record: { forecaster, coverage, settled } }: { record: TrackRecord }): ReactElement {
  return (
    <Card title={`Interval coverage of ${labelOf(forecaster)}`} about="A share under its level means overconfidence.">
      <Figures
        items={coverage.map(({ level, inside, share, band }) => ({
          name: `Inside its ${level * 100}% interval`,
          value: formatPercent(share),
          note: `${inside} of ${settled}; ${formatBand(band)}`,
        }))}
      />
    </Card>
  );
}

function Behind({ record }: { record: TrackRecord }): ReactElement {
  const [bin, setBin] = useState<number>();
  const isNumber = record.shape === 'number';
  return (
    <div className={isNumber ? 'stack' : 'columns'}>
      {isNumber ? <Coverage record={record} /> : <Reliability record={record} onBin={setBin} />}
      <Results record={record} bin={bin} onAll={() => setBin(undefined)} />
    </div>
  );
}

function ByShape({ records }: { records: TrackRecord[] }): ReactElement {
  const [chosenShape, setShape] = useState<Shape>();
  const [chosenId, setId] = useState<string>();
  const shapes = [...new Set(records.map(({ shape }) => shape))];
  const shape = chosenShape ?? shapes[0];
  const rows = records.filter((record) => record.shape === shape);
  const current = rows.find(({ forecaster }) => forecaster.id === chosenId) ?? rows[0];
  if (!current) {
    return (
      <Empty icon={Trophy} title="No track record yet">
        Publish a challenge and answer it. Whoever enters gets a record of scores and calibration, which grows as
        challenges settle.
      </Empty>
    );
  }
  return (
    <>
      <div className="row">
        <Segmented
          label="Shape"
          value={shape}
          onChange={setShape}
          choices={shapes.map((one) => [one, SHAPE_NAMES[one]])}
        />
        <span className="grow muted small">{describeRanking(current.shape)}</span>
        <SaveTable table={recordTable(current.shape, rows)} />
      </div>
      <Table
        label="Track records"
        boxed
        columns={recordColumns(current.shape)}
        rows={rows}
        keyOf={({ forecaster }) => forecaster.id}
        onOpen={({ forecaster }) => setId(forecaster.id)}
        isCurrent={(row) => row === current}
      />
      {current.settled > 0 && <Behind key={`${shape} ${current.forecaster.id}`} record={current} />}
      <p className="muted small">{NOT_ADVICE}</p>
    </>
  );
}

export function TrackRecords(): ReactElement {
  const query = useQuery(api.challenges.records.queryOptions());
  return (
    <Loaded query={query} what="the track records">
      {({ records }) => <ByShape records={records} />}
    </Loaded>
  );
}
