import type { Routes } from '../platform/routes.ts';
import { countOf } from '../../shared/model/format.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { describeWorkspace } from '../platform/workspace/describe.ts';
import { summariseFault } from './fault-summary.ts';
import { describeSystem } from './log.ts';

const LOG_LINES = 40;

/** Diagnostics are wanted most when the workspace cannot be read. */
function workspaceInCounts(deps: Dependencies): string {
  try {
    const { entries, events, forecasts, simulated, isReadOnly, clockWarning, keyStorage } = describeWorkspace(deps);
    const facts = [
      countOf(entries, 'entry', 'entries'),
      countOf(events, 'event'),
      countOf(forecasts, 'forecast'),
      `keys in ${keyStorage}`,
      simulated && 'simulated',
      isReadOnly && 'read-only',
      clockWarning !== null && 'clock behind the ledger',
    ];
    return facts.filter(Boolean).join(', ');
  } catch (error) {
    return `unreadable: ${summariseFault(error)}`;
  }
}

export const diagnostics: Routes<'diagnostics'> = {
  read: ({ host, deps }) =>
    [describeSystem(), `Workspace: ${workspaceInCounts(deps)}`, '', ...(host.log?.lastLines(LOG_LINES) ?? [])].join(
      '\n',
    ),
  logFault: ({ host, input }) => host.log?.failed('page', Object.assign(new Error(), input)),
};
