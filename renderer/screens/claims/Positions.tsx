import { Coins } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { NOT_ADVICE } from '../../../shared/contract/challenges.ts';
import type { PositionBook, PositionView } from '../../../shared/contract/claims.ts';
import { countOf, formatUsd } from '../../../shared/model/format.ts';
import { formatGain, POSITION_GAINS, POSITION_PRICES } from '../../../shared/presentation/claim-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { Figures } from '../../components/Layout.tsx';
import { EventLink } from '../../components/Links.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { splitClaim } from './parts.tsx';

const UNSETTLED = {
  open: ['Open', 'Its market has no outcome yet.'],
  refunded: ['Refunded', 'Its market was void.'],
  late: ['Late', 'It was taken after the outcome was known, so it is left out.'],
} as const;

function resultOf({ status, result }: PositionView): ReactNode {
  if (status === 'settled') return <span className="strong">{formatGain(result?.totalUsd)}</span>;
  const [title, meaning] = UNSETTLED[status];
  return <Badge explain={meaning}>{title}</Badge>;
}

function claimOf({ event, claimText, forecaster, takenAt }: PositionView): ReactNode {
  const [title, label] = splitClaim(claimText);
  return (
    <>
      <EventLink event={event} title={title} />
      <div className="muted small clip">
        {label && `${label} · `}
        {forecaster} · <Time at={takenAt} />
      </div>
    </>
  );
}

const COLUMNS: Column<PositionView>[] = [
  { header: 'Claim', cell: claimOf },
  { header: 'Side', width: 48, cell: ({ side }) => side.toUpperCase() },
  { header: 'Stake', right: true, width: 80, cell: ({ stakeUsd }) => formatUsd(stakeUsd) },
  ...POSITION_PRICES.map((column) => ({ ...column, width: 64 })),
  ...POSITION_GAINS.map((column) => ({ ...column, width: 92 })),
  { header: 'Result', right: true, width: 88, cell: resultOf },
];

function Book({ positions, openStakeUsd, settled }: PositionBook): ReactElement {
  if (positions.length === 0)
    return (
      <Empty icon={Coins} title="No paper positions">
        Open a claim on a tracked market and take one, to learn whether a result came from the belief or the price.
      </Empty>
    );
  const gain = (usd: number): string => formatGain(settled.positions > 0 ? usd : undefined);
  const basis = `${countOf(settled.positions, 'settled position')}, ${formatUsd(settled.stakeUsd)} staked`;
  const totals = [
    { name: 'Open stake', value: formatUsd(openStakeUsd) },
    { name: 'Result', value: gain(settled.totalUsd), note: basis },
    { name: 'From belief', value: gain(settled.beliefUsd), note: 'Earned at the mid price' },
    { name: 'From price', value: gain(settled.priceUsd), note: 'The ask against the mid price' },
  ];
  return (
    <>
      <Figures items={totals} />
      <Table boxed label="Positions" columns={COLUMNS} rows={positions} minWidth={780} />
      <p className="muted small">Paper only, with no fees and no limit to the size on offer. {NOT_ADVICE}</p>
    </>
  );
}

export function Positions(): ReactElement {
  return (
    <Query of={api.claims.positions.queryOptions()} what="positions">
      {(book) => <Book {...book} />}
    </Query>
  );
}
