import type { ReactElement } from 'react';
import type { Part } from '../../../shared/contract/analysis.ts';
import type { RowIdentity, ScoreSettings, ScoredProbabilities } from '../../../shared/contract/scores.ts';
import { countOf, formatFixed, formatPercent } from '../../../shared/model/format.ts';
import { groupName } from '../../../shared/presentation/analysis/breakdown.ts';
import { binName } from '../../../shared/presentation/analysis/reliability.ts';
import { ResultBadge } from '../../components/Badge.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { EventLink } from '../../components/Links.tsx';
import { Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { showDialog } from '../../state/overlays.ts';

const COLUMNS: Column<ScoredProbabilities['items'][number]>[] = [
  {
    header: 'Event and market',
    cell: ({ event, title }) => <EventLink event={event} title={title} />,
    below: ({ market }) => market,
  },
  { header: 'Round', width: 170, cell: ({ roundAt }) => <Time at={roundAt} /> },
  { header: 'Said', right: true, width: 72, cell: ({ probability }) => formatPercent(probability) },
  { header: 'Price', right: true, width: 72, cell: ({ price }) => formatPercent(price) },
  { header: 'Outcome', width: 76, cell: ({ result }) => <ResultBadge result={result} /> },
  { header: 'Brier', right: true, width: 76, cell: ({ brier }) => formatFixed(brier, 3) },
];

function titleOf({ label }: RowIdentity, part: Part): string {
  switch (part.kind) {
    case 'group':
      return `What ${label} said: ${groupName(part.group)}`;
    case 'bin':
      return `Where ${label} said ${binName(part.bin)}`;
    case 'range':
      return `Where ${label} said ${formatPercent(part.from)} to ${formatPercent(part.to)}`;
    case 'inconsistent':
      return `Rounds in which ${label} was inconsistent`;
    default:
      return `What ${label} said`;
  }
}

function BehindDialog({
  row,
  part,
  settings,
}: {
  row: RowIdentity;
  part: Part;
  settings: ScoreSettings;
}): ReactElement {
  const order = part.kind === 'inconsistent' ? 'round by round' : 'largest errors first';
  return (
    <Dialog wide title={titleOf(row, part)}>
      <Query of={api.analysis.behind.queryOptions({ input: { settings, row: row.row, part } })} what="forecasts">
        {({ total, items }) =>
          total === 0 ? (
            <p className="muted">There are none.</p>
          ) : (
            <>
              <p className="muted">
                {countOf(total, 'probability', 'probabilities')}, {order}
                {items.length < total && `. The first ${items.length} are shown`}.
              </p>
              <Table boxed label="Forecasts" columns={COLUMNS} rows={items} minWidth={640} maxHeight="60vh" />
            </>
          )
        }
      </Query>
    </Dialog>
  );
}

/** Shows the forecasts behind a point of a chart or a line of a table. */
export function showBehind(
  row: RowIdentity,
  part: Part | undefined,
  settings: ScoreSettings = useFilters.getState().scores,
): void {
  if (part) showDialog(<BehindDialog row={row} part={part} settings={settings} />);
}
