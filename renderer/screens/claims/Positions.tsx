import { Coins, RefreshCw } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { NOT_ADVICE } from '../../../shared/contract/challenges.ts';
import type { Portfolio, PositionView } from '../../../shared/contract/positions.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { isSimulated } from '../../../shared/model/event-key.ts';
import { countOf, formatUsd, NO_VALUE } from '../../../shared/model/format.ts';
import { toMillis } from '../../../shared/model/time.ts';
import {
  describeDepth,
  describeHiddenPositions,
  formatContracts,
  formatEdge,
  formatGain,
  formatPrice,
  isPartlyFilled,
  NO_BOOK,
  portfolioNotes,
  STATUSES,
} from '../../../shared/presentation/position-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { ActionButton, Button } from '../../components/Button.tsx';
import { choicesOf, Select } from '../../components/Fields.tsx';
import { Figures } from '../../components/Layout.tsx';
import { TitleButton } from '../../components/Links.tsx';
import { PriceAge } from '../../components/PriceAge.tsx';
import { Empty, Notices, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api, client } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';
import { splitClaim } from './parts.tsx';
import { PositionDialog } from './PositionDialog.tsx';
import { ExitDialog } from './TradeDialogs.tsx';

function claimOf({ claimText, side, forecaster, fills, contracts, held, price, edge }: PositionView): ReactNode {
  const [title, label] = splitClaim(claimText);
  const size = `${held > 0 && held < contracts ? `${formatContracts(held)} of ` : ''}${formatContracts(contracts)}`;
  const bought = `${size} ${side.toUpperCase()} at ${formatPrice(price)}`;
  const below = [label, bought, edge !== null && `edge ${formatEdge(edge)}`, forecaster].filter(Boolean).join(' · ');
  return (
    <>
      <div className="row">
        <TitleButton title={title} />
        {!fills && (
          <Badge tone="warn" explain={NO_BOOK}>
            No book
          </Badge>
        )}
      </div>
      <div className="muted small clip" title={below}>
        {below}
      </div>
    </>
  );
}

function statusOf(position: PositionView, isOwn: boolean): ReactNode {
  const { title, meaning } = STATUSES[position.status];
  if (position.status !== 'open' || !isOwn) return <Badge explain={meaning}>{title}</Badge>;
  return (
    <Button writes="forecaster" onPress={() => showDialog(<ExitDialog position={position} />)}>
      Sell…
    </Button>
  );
}

function columns(now: number, isOwn: boolean): Column<PositionView>[] {
  return [
    { header: 'Claim', cell: claimOf },
    {
      header: 'Stake',
      meaning: 'What it cost, with fees. Below is the order, where the book filled only part of it.',
      right: true,
      width: 100,
      cell: ({ stakeUsd }) => formatUsd(stakeUsd),
      below: (position) => isPartlyFilled(position) && `of ${formatUsd(position.orderUsd).replace(/\.00$/, '')}`,
    },
    {
      header: 'Bid',
      meaning: 'The best bid for that side at the last sync.',
      right: true,
      width: 108,
      cell: ({ mark }) => (mark ? formatPrice(mark.bid) : NO_VALUE),
      below: ({ mark }) => mark && <PriceAge age={mark} now={now} quiet={mark.isFailing} />,
    },
    {
      header: 'Gain',
      meaning:
        'What the bids would pay for all that is held, less its cost. Below is their average, if the best is too small. A sale also pays a fee.',
      right: true,
      width: 104,
      cell: ({ mark }) => formatGain(mark?.gainUsd),
      below: describeDepth,
    },
    {
      header: 'Result',
      meaning: 'Of what has been sold or settled, after fees.',
      right: true,
      width: 88,
      cell: ({ result }) => <span className="strong">{formatGain(result?.totalUsd)}</span>,
    },
    { header: 'Status', width: 84, cell: (position) => statusOf(position, isOwn) },
  ];
}

async function updateBids(positions: PositionView[]): Promise<void> {
  const held = new Set(positions.flatMap(({ status, event }) => (status === 'open' ? event : [])));
  const events = (await client.markets.tracked()).map(({ event }) => event).filter((event) => held.has(event));
  if (events.length === 0) throw new UserError('No open position is on an event that is tracked.');
  const results = await follow(client.markets.sync({ events, takeRound: false }));
  const failure = results.find(({ error }) => error)?.error;
  if (failure) throw new UserError(failure.message);
}

function Holdings({ isOwn, ...portfolio }: Portfolio & { isOwn: boolean }): ReactElement {
  const { positions, openStakeUsd, openGainUsd, settled, now } = portfolio;
  if (positions.length === 0)
    return (
      <Empty icon={Coins} title="No paper positions">
        Open a claim on a tracked market and take one, to learn whether its edge survives the order book and the fees.
      </Empty>
    );
  const gain = (usd: number): string => formatGain(settled.positions > 0 ? usd : undefined);
  const open = positions.filter(({ status }) => status === 'open');
  const totals = [
    { name: 'Open stake', value: formatUsd(openStakeUsd), note: countOf(open.length, 'position') },
    { name: 'Gain', value: formatGain(open.some(({ mark }) => mark) ? openGainUsd : undefined), note: 'At the bid' },
    { name: 'Result', value: gain(settled.totalUsd), note: 'Sold or settled' },
    { name: 'From belief', value: gain(settled.beliefUsd), note: 'At the mid price' },
    { name: 'From price', value: gain(settled.priceUsd), note: 'Spread and depth' },
    { name: 'From fees', value: gain(settled.feesUsd), note: 'In and out' },
  ];
  return (
    <>
      <Figures items={totals} />
      <Notices tone="plain" texts={portfolioNotes(portfolio)} />
      <Table
        boxed
        label="Positions"
        columns={columns(toMillis(now), isOwn)}
        rows={positions}
        keyOf={({ id }) => id}
        minWidth={616}
        onOpen={(position) => showDialog(<PositionDialog position={position} />)}
      />
      <div className="row">
        <p className="grow muted small">Paper only: no real order is placed. {NOT_ADVICE}</p>
        {open.some(({ event }) => !isSimulated(event)) && (
          <ActionButton icon={RefreshCw} busy="Updating…" act={() => updateBids(positions)}>
            Update bids
          </ActionButton>
        )}
      </div>
    </>
  );
}

export function Positions(): ReactElement {
  const [agent, setAgent] = useState<string>();
  return (
    <Query
      of={api.claims.positions.queryOptions({ input: agent === undefined ? undefined : { agent } })}
      what="positions"
    >
      {(portfolio) => (
        <>
          {portfolio.agents.length > 0 && (
            <div className="row">
              <Select
                label="Whose"
                layout="inline"
                value={agent}
                onChange={setAgent}
                choices={[[undefined, 'Yours'], ...choicesOf(portfolio.agents)]}
              />
            </div>
          )}
          {portfolio.hidden > 0 && <Notices tone="plain" texts={[describeHiddenPositions(portfolio.hidden)]} />}
          {(portfolio.hidden === 0 || portfolio.positions.length > 0) && (
            <Holdings {...portfolio} isOwn={agent === undefined} />
          )}
        </>
      )}
    </Query>
  );
}
