import { serviceId } from '../../shared/contract/services.ts';
import { UserError } from '../../shared/model/errors.ts';
import { countOf } from '../../shared/model/format.ts';
import { blindModeOf } from '../ledger/seen.ts';
import { writeSetting } from '../ledger/settings.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { describeService, setBaseUrl } from '../platform/net/base-url.ts';
import { heavy, type Routes, withSteps } from '../platform/routes.ts';
import { describeWorkspace } from '../platform/workspace/describe.ts';
import { requireWorkspace } from '../platform/workspace/open.ts';
import { readRevision, watchRevision } from './changes.ts';
import { summariseFault } from './fault-summary.ts';
import { describeSystem } from './log.ts';

const copying = heavy(async () => (await import('../platform/workspace/backup.ts')).copyWorkspace);

export const workspace: Routes<'workspace'> = {
  info: ({ deps }) => describeWorkspace(deps),
  revision: ({ deps }) => readRevision(deps),
  changes: ({ host, signal }) => watchRevision(host, signal),
  setBlindMode: ({ deps, input }) =>
    deps.ledger.write((tx) => writeSetting(tx, blindModeOf(tx.teammate?.name), input.on)),
  confirmClock: ({ deps }) => deps.ledger.confirmClock(),
  recoverFromClock: withSteps(
    {
      copy: copying,
      remove: heavy(async () => (await import('../sharing/checkpoints/recover.ts')).removeFutureEntries),
    },
    async (call, steps) => (await import('../sharing/checkpoints/recover.ts')).recoverFromClock(call, steps),
  ),
  verify: heavy(async () => (await import('../scoring/table/verify.ts')).verifyWorkspace),
  rebuild: heavy(async () => (await import('../scoring/table/verify.ts')).rebuildWorkspace),
  simulate: heavy(async () => (await import('../demo/fill.ts')).fillDemo),
  open: async ({ host, input }) => {
    if (!host.open) throw new UserError('This process serves one workspace only.');
    if ('directory' in input && input.mustExist) requireWorkspace(input.directory);
    await host.open(input);
  },
};

export const backup: Routes<'backup'> = {
  make: withSteps({ copy: copying }, async ({ deps, input }, { copy }) =>
    (await import('../platform/workspace/backup.ts')).backUp(deps, input, copy),
  ),
};

export const services: Routes<'services'> = {
  list: ({ deps }) => serviceId.options.map((id) => describeService(deps, id)),
  setUrl: ({ deps, input }) => setBaseUrl(deps, input.id, input.url),
};

const LOG_LINES = 40;

/** Diagnostics are wanted most when the workspace cannot be read. */
function workspaceInCounts(deps: Dependencies): string {
  try {
    const { entries, events, forecasts, simulated, isReadOnly, clockFault, keyStorage } = describeWorkspace(deps);
    const facts = [
      countOf(entries, 'entry', 'entries'),
      countOf(events, 'event'),
      countOf(forecasts, 'forecast'),
      `keys in ${keyStorage}`,
      simulated && 'simulated',
      isReadOnly && 'read-only',
      clockFault && `clock ${clockFault === 'ahead' ? 'far ahead of' : 'behind'} the ledger`,
    ];
    return facts.filter(Boolean).join(', ');
  } catch (error) {
    return `unreadable: ${summariseFault(error)}`;
  }
}

export const diagnostics: Routes<'diagnostics'> = {
  read: ({ host: { log }, deps }) =>
    [describeSystem(), `Workspace: ${workspaceInCounts(deps)}`, '', ...(log?.lastLines(LOG_LINES) ?? [])].join('\n'),
  logFault: ({ host, input }) => host.log?.failed('page', Object.assign(new Error(), input)),
};
