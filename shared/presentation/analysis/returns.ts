import type { Betting, Returns } from '../../contract/analysis.ts';
import { LONG_SHOT_NOTE } from '../../scoring/wording.ts';
import { bets } from '../score-tables.ts';
import { count, estimate, figure, makeSheet, type Sheet, smallMark } from './sheet.ts';

export function describeBetting({ riskAversion, fee }: Betting): string {
  const fees = fee === 0 ? 'no fee' : `a fee of ${Number((fee * 100).toPrecision(12))}%`;
  return `${riskAversion === 0 ? 'risk neutral' : `risk aversion ${riskAversion}`}, ${fees}`;
}

export function withoutMarket(returns: Returns): Returns {
  return { ...returns, rows: returns.rows.filter(bets) };
}

export function returnsSheet({ rows, betting }: Returns): Sheet {
  const notes = [
    'Every bet is taken to fill at the ask, whatever its size.',
    ...(rows.some(({ longShots }) => longShots) ? [`Where marked “long shots”: ${LONG_SHOT_NOTE}`] : []),
  ];
  return makeSheet(
    { title: `Returns (${describeBetting(betting)})`, notes },
    rows,
    (row) => ({
      row,
      part: { kind: 'priced' },
      marks: [...smallMark(row.averageReturn.events), ...(row.longShots ? ['long shots'] : [])],
    }),
    [
      count({
        header: 'Events',
        meaning: 'Events with a fresh price. $1 is staked on each, spread over its rounds and markets.',
        value: (row) => row.averageReturn.events,
      }),
      estimate({
        header: 'Return',
        meaning: 'What $1 paid on average. 1.0 breaks even. A few long shots can dominate it.',
        of: (row) => row.averageReturn,
      }),
      {
        header: 'Profit',
        digits: 2,
        signed: true,
        meaning: 'In dollars over all events, at $1 each.',
        value: (row) => row.profit,
      },
      figure({
        header: 'Sharpe',
        signed: true,
        meaning:
          '(Mean payoff − 1) over the standard deviation of payoffs, per event and not per year. Higher is better.',
        value: (row) => row.sharpe,
      }),
      figure({
        header: 'Best five’s share',
        meaning:
          'The share of all winning bets’ profit that the five best made. A bet is everything staked on one market.',
        value: (row) => row.bestShare,
      }),
      figure({
        header: 'Without them',
        meaning:
          'The return on all other bets. Dropping the best always lowers it; a large fall means that the result hangs on a few.',
        value: (row) => row.returnWithoutBest,
      }),
    ],
  );
}

export function betsSheet({ rows, betting }: Returns): Sheet {
  return makeSheet(
    { title: `The five best bets (${describeBetting(betting)})`, notes: [] },
    rows.flatMap((row) => row.bestBets.map((bet) => ({ row, ...bet }))),
    ({ row, event }) => ({ row, part: { kind: 'bets', events: [event] }, marks: [] }),
    [
      { header: 'Event', value: ({ title }) => title },
      { header: 'Market', value: ({ market }) => market },
      { header: 'Paid', digits: 2, meaning: 'For each $1 staked on this market.', value: ({ payout }) => payout },
      {
        header: 'Profit',
        digits: 2,
        signed: true,
        meaning: 'In dollars, on this market’s share of the event’s $1.',
        value: ({ profit }) => profit,
      },
    ],
  );
}
