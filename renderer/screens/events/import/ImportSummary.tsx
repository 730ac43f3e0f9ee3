import type { ReactElement } from 'react';
import type { ImportReport } from '../../../../shared/contract/imports.ts';
import { countOf, formatCount } from '../../../../shared/model/format.ts';
import { Figures } from '../../../components/Layout.tsx';
import { Clipped, type Column, Table } from '../../../components/Table.tsx';

const COLUMNS: Column<ImportReport['sample'][number]>[] = [
  {
    header: 'First events',
    cell: ({ title }) => <Clipped text={title} />,
  },
  { header: 'Category', width: 160, cell: ({ category }) => <div className="clip muted">{category}</div> },
  { header: 'Markets', width: 80, right: true, cell: ({ markets }) => markets },
  { header: 'Forecasts', width: 90, right: true, cell: ({ forecasts }) => forecasts },
  { header: 'Outcome', width: 110, cell: ({ resolved }) => (resolved ? 'Resolved' : 'Unresolved') },
];

const TALLIES = [
  ['Events', 'events'],
  ['Rounds', 'rounds'],
  ['Forecasters', 'forecasters'],
  ['Forecasts', 'forecasts'],
  ['Outcomes', 'outcomes'],
] as const;

export function ImportSummary({ report }: { report: ImportReport }): ReactElement {
  const { counts } = report;
  const figures = TALLIES.map(([name, field]) => {
    const { total, added } = counts[field];
    return {
      name,
      value: formatCount(total),
      note: total > 0 && (added === total ? 'all new' : `${formatCount(total - added)} already here`),
    };
  });
  const facts = [
    report.formatName,
    countOf(counts.rows, 'row'),
    counts.skippedRows > 0 && `${formatCount(counts.skippedRows)} skipped`,
    countOf(counts.markets, 'market'),
    counts.sources > 0 && countOf(counts.sources, 'source'),
    report.forecasters.length > 0 && `forecasts by ${report.forecasters.join(', ')}`,
  ];
  return (
    <>
      <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
      <Figures items={figures} />
      <Table boxed label="First events" minWidth={600} columns={COLUMNS} rows={report.sample} />
    </>
  );
}
