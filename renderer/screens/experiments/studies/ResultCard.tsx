import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { rowsFor } from '../../../../shared/presentation/studies/tables.ts';
import { cellText, type DataTable, isNumeric } from '../../../../shared/presentation/tables.ts';
import { Chart } from '../../../charts/Chart.tsx';
import { groupedFigure } from '../../../charts/grouped.ts';
import { Legend, useDrawn } from '../../../charts/Legend.tsx';
import { withLooks } from '../../../charts/looks.ts';
import { SaveFigure } from '../../../charts/SaveFigure.tsx';
import type { SeriesFigure } from '../../../charts/series.ts';
import { Explain } from '../../../components/Explain.tsx';
import { choicesOf, Select } from '../../../components/Fields.tsx';
import { Card } from '../../../components/Layout.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { type Marker, useMarkers } from '../../../state/markers.ts';
import { RowName } from '../../../components/RowName.tsx';
import { MEANINGS } from './meanings.ts';
import type { Behind, Point, Section } from './points.ts';

const MARKET = 'market';

interface Drawing {
  figure: SeriesFigure;
  measures: string[];
  /** The one that is drawn by category. */
  measure: string;
  /** By the id of a series, a point for each group. */
  cells: Map<string, (Point | undefined)[]>;
}

/** Over all events the measures stand side by side; by category, one measure's categories do. */
function draw(
  section: Section,
  byCategory: boolean,
  chosen: string | undefined,
  markerOf: (name: string) => Marker,
): Drawing {
  const measures = [...new Set(section.points.map(({ measure }) => measure))].filter((name) => name !== MARKET);
  const measure = chosen ?? measures[0] ?? '';
  const all = rowsFor(section.points, byCategory);
  const own = all.filter((point) => point.measure !== MARKET && (!byCategory || point.measure === measure));
  // Every forecaster has a row for the market on its own rounds. The one with the most events is drawn.
  const market = all.filter((point) => point.measure === MARKET).sort((a, b) => b.estimate.events - a.estimate.events);
  const points = [...own, ...market];
  const nameOf = (point: Point, name: string): string => (point.measure === MARKET ? MARKET : name);
  const groupOf = (point: Point): string => point.category ?? point.measure;
  const groups = [...new Set(points.map(groupOf))];
  const provenances = [...new Set(points.flatMap(({ provenance }) => provenance ?? []))];
  const sides = Map.groupBy(
    points,
    (point) => nameOf(point, point.label) + (provenances.length > 1 ? `, ${point.provenance}` : ''),
  );
  const cells = new Map(
    Array.from(sides, ([id, side]) => [id, groups.map((group) => side.find((point) => groupOf(point) === group))]),
  );
  const rows = Array.from(sides, ([row, [first]]) => {
    const forecaster = first ? nameOf(first, first.forecaster) : row;
    return { row, label: row, forecaster };
  });
  const series = withLooks(rows, markerOf).map(({ look }) => ({
    look,
    estimates: cells.get(look.id)?.map((point) => point?.estimate ?? null) ?? [],
  }));
  const { valueAxis, scale } = section;
  const about = [...(byCategory ? [measure] : []), ...(provenances.length === 1 ? provenances : [])];
  const title = section.table(byCategory).title + (about.length > 0 ? ` (${about.join(', ')})` : '');
  return { cells, measures, measure, figure: groupedFigure({ title, groups, valueAxis, scale, series }) };
}

/** On screen an interval stands under its number, and one provenance for all rows in the card's heading. */
function columnsOf(table: DataTable, rows: Behind[], onOpen: (row: Behind) => void): Column<number>[] {
  const named = table.columns.findIndex(({ header }) => header === 'Forecaster' || header === 'First');
  const isInterval = (index: number): boolean => table.columns[index]?.header.endsWith('95%') ?? false;
  const isMixed = new Set(rows.map(({ provenance }) => provenance)).size > 1;
  const textAt = (row: number, index: number): string =>
    cellText(table.rows[row]?.[index] ?? null, table.columns[index] ?? { header: '' });
  const cellAt = (row: number, index: number): ReactNode => {
    const behind = rows[row];
    if (index === named && behind) {
      return (
        <button type="button" className="link inherit" onClick={() => onOpen(behind)}>
          <RowName row={behind} />
        </button>
      );
    }
    if (!isInterval(index + 1))
      return <span className={isNumeric(table, index) ? 'nowrap' : 'words'}>{textAt(row, index)}</span>;
    return (
      <>
        <span className="strong">{textAt(row, index)}</span>
        <span className="below nowrap">{textAt(row, index + 1)}</span>
      </>
    );
  };
  return table.columns.flatMap(({ header }, index) =>
    isInterval(index) || (header === 'Provenance' && !isMixed)
      ? []
      : [
          {
            id: header,
            header: MEANINGS[header] && <Explain text={MEANINGS[header]}>{header}</Explain>,
            right: isNumeric(table, index),
            cell: (row: number) => cellAt(row, index),
          },
        ],
  );
}

interface Props {
  section: Section;
  byCategory: boolean;
  onOpen: (row: Behind) => void;
}

export function ResultCard({ section, byCategory, onOpen }: Props): ReactElement {
  const markerOf = useMarkers();
  const [chosen, setChosen] = useState<string>();
  const { figure, cells, measures, measure } = useMemo(
    () => draw(section, byCategory, chosen, markerOf),
    [section, byCategory, chosen, markerOf],
  );
  const drawn = useDrawn(figure);
  const table = section.table(byCategory);
  const rows = rowsFor(section.rows, byCategory);
  return (
    <Card
      flush
      title={table.title}
      about={[...new Set(rows.flatMap(({ provenance }) => provenance ?? []))].join(', ')}
      actions={
        <>
          <SaveFigure figure={drawn} notes={table.notes} />
          <SaveTable table={table} />
        </>
      }
      footer={table.notes?.map((note) => <p key={note}>{note}</p>)}
    >
      <div className="card-body stack">
        {byCategory && (
          <div className="row">
            <Select
              layout="inline"
              label={section.measures}
              value={measure}
              choices={choicesOf(measures)}
              onChange={setChosen}
            />
          </div>
        )}
        <Chart
          figure={drawn}
          height={figure.height}
          onPoint={({ series, index }) => {
            const point = cells.get(series)?.[index];
            if (point) onOpen(point);
          }}
        />
      </div>
      <Legend figure={figure} />
      <Table
        label={table.title}
        columns={columnsOf(table, rows, onOpen)}
        rows={rows.map((_, index) => index)}
        keyOf={(index) => index}
        maxHeight={byCategory ? 440 : undefined}
      />
    </Card>
  );
}
