import { z } from 'zod';
import { follow } from '../../shared/contract/progress.ts';
import { demoSize } from '../../shared/contract/workspace.ts';
import { makeEventKey, SIMULATED_NAMESPACE } from '../../shared/model/event-key.ts';
import { countOf } from '../../shared/model/format.ts';
import { DEMO } from '../../shared/presentation/demo.ts';
import { demoDirectory } from '../platform/workspace/open.ts';
import { type Command, numeric } from './command.ts';

const TOUR = [
  ['score', 'skill or luck: Sim Sharp has skill, Sim Placebo none'],
  ['today', 'your morning’s queue'],
  [`traces list ${makeEventKey(SIMULATED_NAMESPACE, DEMO.tracedId)}`, 'an agent’s trace'],
  [`experiment report ${DEMO.experiment}`, 'an experiment'],
  ['challenges records', 'track records, on a direction and a number'],
  ['claims positions', 'paper positions'],
].map(([command = '', about]) => `  reckoner ${command.padEnd(38)}${about}`);

export function addDemo(program: Command): void {
  program
    .subcommand('demo', "fill an empty workspace with simulated events (default: the app's demo workspace)")
    .option('--seed <n>', "the simulator's seed (default: 1)", numeric(z.int32()))
    .choice('--size <size>', 'a tour, or five million probabilities (default: tour)', demoSize.options)
    .runCreating(async (context, request) => {
      // Simulated entries could never be taken out of the user's own workspace again.
      if (!program.opts().workspace && !process.env.RECKONER_WORKSPACE)
        program.setOptionValue('workspace', demoDirectory(process.env));
      const summary = await follow(context.client.workspace.simulate(request));
      context.show({ workspace: context.deps.ledger.directory, ...summary }, ({ events, forecasts, workspace }) =>
        [
          `Simulated ${countOf(events, 'event')} and ${countOf(forecasts, 'forecast')} in ${workspace}.`,
          ...(request.size === 'paper' ? [] : ['', 'With that folder as --workspace, try:', ...TOUR]),
        ].join('\n'),
      );
    });
}
