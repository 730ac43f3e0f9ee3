import type { ReactElement } from 'react';
import type { MergeReport } from '../../../shared/contract/bundles.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { Notice, Notices } from '../../components/Notice.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Sentences } from './parts.tsx';

type Counts = NonNullable<MergeReport['counts']>;
type Line = [name: string, tally: Counts['entries']];

const COLUMNS: Column<Line>[] = [
  { header: 'Records', cell: ([name]) => name },
  { header: 'In the bundle', right: true, cell: ([, { total }]) => formatCount(total) },
  { header: 'New to you', right: true, cell: ([, { added }]) => formatCount(added) },
];

const CONFLICTS_NAMED = 5;

export function addsNothing({ entries, texts }: Counts): boolean {
  return entries.added === 0 && texts.added === 0;
}

export function MergePreview({
  counts,
  report: { conflicts, warnings },
}: {
  counts: Counts;
  report: MergeReport;
}): ReactElement {
  const lines: Line[] = [
    ['Events', counts.events],
    ['Forecasts', counts.forecasts],
    ['Resolutions', counts.resolutions],
    ['All entries', counts.entries],
    ['Stored texts', counts.texts],
  ];
  return (
    <>
      <Notice>
        {addsNothing(counts)
          ? 'Your workspace already holds everything in this bundle.'
          : 'Records keep their signer, and nothing of yours is overwritten. The ledger only grows, so a merge cannot be undone.'}
      </Notice>
      <Table boxed label="What a merge adds" columns={COLUMNS} rows={lines} />
      <Notices tone="warn" texts={warnings} />
      {conflicts.length > 0 && (
        <Notice tone="warn">
          Resolutions differ on {countOf(conflicts.length, 'event')}. All are kept, and you choose which stands.
          <Sentences lines={conflicts.slice(0, CONFLICTS_NAMED).map(({ title }) => title)} />
        </Notice>
      )}
    </>
  );
}
