import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { RowIdentity, ScoredProbabilities } from '../../../shared/contract/scores.ts';
import { countOf, formatFixed, formatPercent } from '../../../shared/format.ts';
import { binName } from '../../charts/reliability.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { EventLink } from '../../components/Links.tsx';
import { ResultBadge } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';

const COLUMNS: Column<ScoredProbabilities['items'][number]>[] = [
  { id: 'Event', cell: ({ event, title }) => <EventLink event={event} title={title} /> },
  {
    id: 'Market',
    width: 180,
    cell: ({ market }) => (
      <div className="clip words" title={market}>
        {market}
      </div>
    ),
  },
  { id: 'Said', right: true, width: 72, cell: ({ probability }) => formatPercent(probability) },
  { id: 'Price', right: true, width: 72, cell: ({ price }) => <span className="muted">{formatPercent(price)}</span> },
  { id: 'Outcome', width: 76, cell: ({ result }) => <ResultBadge result={result} /> },
  { id: 'Brier', right: true, width: 76, cell: ({ brier }) => formatFixed(brier, 3) },
];

/** The forecasts behind a point of a chart. */
export function ProbabilitiesDialog({
  row,
  bin,
  onClose,
}: {
  row: RowIdentity;
  bin?: number;
  onClose: () => void;
}): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const query = useQuery(api.scores.probabilities.queryOptions({ input: { settings, row: row.row, bin, limit: 500 } }));
  return (
    <Dialog
      wide
      title={bin === undefined ? `What ${row.label} said` : `Where ${row.label} said ${binName(bin)}`}
      onClose={onClose}
    >
      <Loaded query={query} what="forecasts">
        {({ total, items }) => (
          <>
            <p className="muted">
              {countOf(total, 'probability', 'probabilities')}, largest errors first
              {items.length < total && `. The first ${items.length} are shown`}.
            </p>
            <Table
              boxed
              label="Forecasts"
              columns={COLUMNS}
              rows={items}
              keyOf={(_, index) => index}
              minWidth={700}
              maxHeight="60vh"
            />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
