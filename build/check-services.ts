import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from '@commander-js/extra-typings';
import { print, warn } from '../electron/cli/output.ts';
import { probeBackEnd } from '../electron/forecasting/tools/search/index.ts';
import { describeBackEnd } from '../electron/forecasting/tools/search/settings.ts';
import { LEDGER_FILE } from '../electron/ledger/ledger.ts';
import type { Dependencies } from '../electron/platform/dependencies.ts';
import { openWorkspace, workspaceDirectory } from '../electron/platform/workspace/open.ts';
import { describeFeedKey, probeFeed } from '../electron/questions/feeds/read.ts';
import { probeVenue } from '../electron/questions/venues/browse.ts';
import { venueId } from '../shared/contract/markets.ts';
import { backEndId } from '../shared/contract/research.ts';
import { messageOf, UserError } from '../shared/model/errors.ts';
import { onlineFeed } from '../shared/model/resolver.ts';

const CONNECTORS: string[] = [...venueId.options, ...backEndId.options, ...onlineFeed.shape.kind.options];

/** A connector that the user named and that cannot be tried has failed. One that is merely not set up is skipped. */
async function check(deps: Dependencies, id: string, isNamed: boolean): Promise<{ ok?: boolean; detail: string }> {
  const feed = onlineFeed.shape.kind.safeParse(id).data;
  const backEnd = backEndId.safeParse(id).data;
  const key = feed === 'fred' && describeFeedKey(deps, feed);
  const lacks =
    key && !key.source ? `FRED has no key. Set ${key.variable}.` : backEnd && describeBackEnd(deps, backEnd).lacks;
  if (lacks && !isNamed) return { detail: lacks };
  if (feed) return probeFeed(deps, feed);
  return backEnd ? probeBackEnd(deps, backEnd) : probeVenue(deps, venueId.parse(id));
}

async function checkAll(deps: Dependencies, named: string[]): Promise<boolean> {
  const counts = { ok: 0, FAILED: 0, skipped: 0 };
  for (const id of named.length > 0 ? named : CONNECTORS) {
    const { ok, detail } = await check(deps, id, named.length > 0);
    const state = ok === undefined ? 'skipped' : ok ? 'ok' : 'FAILED';
    counts[state]++;
    print(`${state.padEnd(8)} ${id.padEnd(11)} ${detail}`);
  }
  print(`\n${counts.ok} passed, ${counts.FAILED} failed, ${counts.skipped} skipped.`);
  if (counts.skipped > 0)
    print("Keys come from the environment here. Test one that is in the app's keychain from Settings.");
  return counts.FAILED === 0;
}

/** The workspace supplies addresses and feeds. Where the user has none yet, none is left behind. */
async function main(named: string[], { workspace }: { workspace?: string }): Promise<void> {
  const unknown = named.find((id) => !CONNECTORS.includes(id));
  if (unknown !== undefined)
    throw new UserError(`There is no connector "${unknown}". There are: ${CONNECTORS.join(', ')}.`);
  const own = workspaceDirectory(workspace, process.env);
  const exists = existsSync(join(own, LEDGER_FILE));
  if (workspace && !exists) throw new UserError(`There is no workspace in ${own}.`);
  const directory = exists ? own : mkdtempSync(join(tmpdir(), 'reckoner-check-'));
  const deps = openWorkspace(directory);
  try {
    process.exitCode = (await checkAll(deps, named)) ? 0 : 1;
  } finally {
    deps.ledger.close();
    if (!exists) rmSync(directory, { recursive: true });
  }
}

try {
  await new Command('check:services')
    .description(
      'Tries each connector against its service, and records nothing. A paid back end charges for one search.',
    )
    .argument('[connectors...]', `any of ${CONNECTORS.join(', ')} (default: all)`)
    .option('--workspace <dir>', 'whose addresses and feeds to use')
    .action(main)
    .parseAsync();
} catch (error) {
  warn(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
