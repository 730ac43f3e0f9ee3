import { countOf } from '../../../shared/model/format.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { describeWorkspace } from '../../platform/workspace/describe.ts';
import { summariseFault } from '../fault-summary.ts';
import { describeSystem } from '../log.ts';
import { procedure } from '../procedure.ts';

const api = procedure.diagnostics;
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

export const diagnostics = {
  read: api.read.handler(({ context: { host, deps } }) =>
    [describeSystem(), `Workspace: ${workspaceInCounts(deps)}`, '', ...(host.log?.lastLines(LOG_LINES) ?? [])].join(
      '\n',
    ),
  ),
  logFault: api.logFault.handler(({ context, input }) =>
    context.host.log?.failed('page', Object.assign(new Error(), input)),
  ),
};
