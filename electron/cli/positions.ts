import { randomBytes } from 'node:crypto';
import { Argument } from '@commander-js/extra-typings';
import { z } from 'zod';
import type { Portfolio, PositionView } from '../../shared/contract/positions.ts';
import { UserError } from '../../shared/model/errors.ts';
import { isSimulated } from '../../shared/model/event-key.ts';
import { formatUsd, NO_VALUE } from '../../shared/model/format.ts';
import { side } from '../../shared/model/position.ts';
import { toMillis } from '../../shared/model/time.ts';
import { ageInWords } from '../../shared/presentation/age-words.ts';
import { shorten } from '../../shared/presentation/claim-words.ts';
import { type Preview, previewPurchase, previewSale } from '../../shared/presentation/order-words.ts';
import {
  describeDepth,
  describeLastExit,
  describePurchase,
  describeHiddenPositions,
  describeResult,
  formatContracts,
  formatEdge,
  formatGain,
  formatPrice,
  portfolioNotes,
} from '../../shared/presentation/position-words.ts';
import type { Column } from '../../shared/presentation/tables.ts';
import { type Command, type CommandContext, numeric, type OptionsOf, sharedOptions } from './command.ts';
import { agrees, canAsk, formatTable, lines, paragraphs, warn } from './output.ts';

const SHORT_ID = 8;

const nonce = (): string => randomBytes(16).toString('hex');

function columns(now: number): Column<PositionView>[] {
  return [
    { header: 'Id', value: ({ id }) => id.slice(0, SHORT_ID) },
    { header: 'Claim', value: ({ claimText }) => shorten(claimText) },
    { header: 'Forecaster', value: ({ forecaster }) => forecaster },
    { header: 'Side', value: (position) => position.side },
    { header: 'Stake', right: true, value: ({ stakeUsd }) => formatUsd(stakeUsd) },
    { header: 'Held', right: true, value: ({ held }) => formatContracts(held) },
    { header: 'Paid', right: true, value: ({ price }) => formatPrice(price) },
    { header: 'Edge', right: true, value: ({ edge }) => formatEdge(edge) },
    { header: 'Bid', value: ({ mark }) => (mark ? `${formatPrice(mark.bid)}, ${ageInWords(mark, now)}` : NO_VALUE) },
    {
      header: 'Bids take',
      value: (position) => describeDepth(position) ?? (position.mark?.sellable ? 'all' : NO_VALUE),
    },
    { header: 'At the bid', right: true, value: ({ mark }) => formatGain(mark?.gainUsd) },
    { header: 'Result', right: true, value: ({ result }) => formatGain(result?.totalUsd) },
    { header: 'Status', value: ({ status, fills }) => (fills ? status : `${status}, no book`) },
  ];
}

function portfolioInWords(portfolio: Portfolio): string {
  const { positions, openStakeUsd, openGainUsd, settled, now, agents, hidden } = portfolio;
  const others = lines(
    hidden > 0 && describeHiddenPositions(hidden),
    agents.length > 0 && `Agents have their own, which --agent shows: ${agents.join(', ')}.`,
  );
  if (positions.length === 0)
    return paragraphs(hidden === 0 && 'No positions. Take one with "reckoner claims take".', others);
  const marked = positions.some(({ mark }) => mark) ? ` At the bid: ${formatGain(openGainUsd)}.` : '';
  const totals = lines(
    `Open stake: ${formatUsd(openStakeUsd)}.${marked}`,
    settled.positions > 0 && `Sold or settled: ${formatGain(settled.totalUsd)}, of which ${describeResult(settled)}.`,
    portfolioNotes(portfolio),
    positions.some(({ event }) => isSimulated(event)) && 'Simulated: these include positions on made-up events.',
  );
  return paragraphs(formatTable(positions, columns(toMillis(now))), totals, others);
}

function previewInWords({ figures, warnings }: Preview): string {
  const rows = figures.map(({ name, value, note }) => `${name.padEnd(18)}${value.padStart(12)}  ${note}`);
  return paragraphs(lines(rows), lines(warnings));
}

function positionNamed({ positions }: Portfolio, typed: string): PositionView {
  const [found, other] = positions.filter(({ id }) => typed !== '' && id.startsWith(typed.toLowerCase()));
  if (!found) throw new UserError(`No position has the id "${typed}". "reckoner claims positions" lists them.`);
  if (other) throw new UserError(`The ids of several positions begin with "${typed}". Type more of it.`);
  return found;
}

const ORDER = sharedOptions()
  .option('--worst-price <price>', 'trade nothing at a worse average price, such as 0.62', numeric(z.number().max(1)))
  .option('--dry-run', 'show the contracts, price and fees, and trade nothing')
  .option('--yes', 'do not ask first, as at a terminal it does');

/** The limit to trade at, or null if nothing is to be traded. A script is never asked. */
async function confirmed(
  { json, show }: CommandContext,
  { dryRun, yes, worstPrice }: OptionsOf<typeof ORDER>,
  look: () => Promise<Preview>,
): Promise<{ worstPrice?: number } | null> {
  if (!dryRun && (yes || json || !canAsk())) return { worstPrice };
  const preview = await look();
  if (dryRun) {
    const { figures: _figures, worstPrice: _limit, ...trade } = preview;
    show(trade, () => previewInWords(preview));
    return null;
  }
  warn(previewInWords(preview));
  if (await agrees('Trade this on paper?')) return { worstPrice: preview.worstPrice };
  warn('Nothing was traded.');
  return null;
}

export function addPositions(claims: Pick<Command, 'subcommand'>): void {
  claims
    .subcommand('positions', 'list the paper positions, with their results')
    .option('--agent <name>', "an agent's own, in place of yours")
    .run(async ({ client, show }, { agent }) => show(await client.claims.positions({ agent }), portfolioInWords));
  claims
    .subcommand('take', "take a paper position on a claim, through its venue's order book")
    .argument('<claim>', 'its claim_id')
    .addArgument(new Argument('<side>').choices(side.options))
    .argument('<usd>', 'the stake', numeric(z.number().positive()))
    .option('--again', 'add to a position just taken on the same claim')
    .include(ORDER)
    .run(async (context, claim, taken, stakeUsd, options) => {
      const { claims: routes } = context.client;
      const order = { claim, side: taken, stakeUsd, again: options.again, worstPrice: options.worstPrice };
      const look = async (): Promise<Preview> => previewPurchase(await routes.orderBook({ claim }), order);
      const limit = await confirmed(context, options, look);
      if (!limit) return;
      context.show(
        await routes.takePosition({ ...order, ...limit, nonce: nonce() }),
        (position) =>
          `${describePurchase(position)}\nEdge after fees: ${formatEdge(position.edge)}. Id: ${position.id.slice(0, SHORT_ID)}.`,
      );
    });
  claims
    .subcommand('exit', "sell a paper position to the bids in its venue's order book")
    .argument('<position>', 'its id, or the start of it')
    .argument('[contracts]', 'how many; else all', numeric(z.number().min(0.01)))
    .include(ORDER)
    .run(async (context, id, contracts, options) => {
      const { claims: routes } = context.client;
      const position = positionNamed(await routes.positions(), id);
      const order = { position: position.id, contracts, worstPrice: options.worstPrice };
      const look = async (): Promise<Preview> =>
        previewSale(await routes.orderBook({ claim: position.claimId }), position, order);
      const limit = await confirmed(context, options, look);
      if (limit) context.show(await routes.exitPosition({ ...order, ...limit, nonce: nonce() }), describeLastExit);
    });
}
