import type { SyncResult } from '../../shared/contract/markets.ts';
import { follow } from '../../shared/contract/progress.ts';
import { type Command, type CommandContext, interruption } from './command.ts';
import { formatTable, showProgress, warn } from './output.ts';

type Difference = SyncResult['differences'][number];

function differenceInWords({ part, market, before, after }: Difference): string {
  switch (part) {
    case 'scheduledClose':
      return `the close moved from ${before ?? 'unknown'} to ${after ?? 'unknown'}`;
    case 'market':
      return before === null ? `"${after}" was added` : `"${before}" is now "${after}"`;
    case 'marketCriteria':
      return `the rule of "${market}" was edited`;
    default:
      return `the ${{ title: 'title', criteria: 'rule', resolutionSource: 'resolution source' }[part]} was edited`;
  }
}

function inWords(results: SyncResult[]): string {
  if (results.length === 0) return 'Nothing to sync. Track an event with: reckoner markets track LINK';
  const table = formatTable(results, [
    { header: 'Event', value: ({ event }) => event },
    { header: 'Status', value: ({ status }) => status },
    {
      header: 'Recorded',
      value: ({ changes, round, error }) =>
        error
          ? `failed (${error.failure})`
          : [...changes, ...(round === null ? [] : ['new round'])].join(', ') || 'no change',
    },
    { header: 'Title', value: ({ title }) => title },
  ]);
  const differences = results.flatMap(({ event, differences }) =>
    differences.map((one) => `${event}: ${differenceInWords(one)}.`),
  );
  return [table, ...differences].join('\n');
}

/** Prints the results, with warnings and errors on stderr. Any error makes the command fail. */
export function showSyncResults(show: CommandContext['show'], results: SyncResult[]): void {
  for (const { event, warnings, error } of results) {
    for (const warning of warnings) warn(`warning: ${event}: ${warning}`);
    if (error) warn(`error: ${event}: ${error.message}`);
  }
  show(results, inWords);
  if (results.some(({ error }) => error)) process.exitCode = 1;
}

export function addSync(program: Command): void {
  program
    .command('sync')
    .description('fetch the rule, prices and result of tracked events')
    .argument('[events...]', 'event keys (default: every tracked event that is still checked)')
    .option('--no-round', 'check rules and results, and take no new round')
    .run(async ({ client, show }, events: string[], { round }: { round: boolean }) => {
      const signal = interruption();
      const input = { events: events.length > 0 ? events : undefined, takeRound: round };
      try {
        showSyncResults(show, await follow(client.markets.sync(input, { signal }), showProgress));
      } catch (error) {
        throw signal.aborted ? new Error('Stopped. What was synced so far is kept.') : error;
      }
    });
}
