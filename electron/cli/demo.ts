import { type Command, Option } from 'commander';
import { z } from 'zod';
import { follow } from '../../shared/contract/progress.ts';
import { type DemoRequest, demoSize } from '../../shared/contract/workspace.ts';
import { countOf } from '../../shared/model/format.ts';
import { demoDirectory } from '../platform/workspace/open.ts';
import { type CommonOptions, inWorkspace, numeral, parsedBy } from './command.ts';

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description("fill an empty workspace with simulated events (default: the app's demo workspace)")
    .option('--seed <n>', "the simulator's seed (default: 1)", parsedBy(numeral.pipe(z.int32())))
    .addOption(
      new Option('--size <size>', 'a tour, or five million probabilities (default: tour)').choices(demoSize.options),
    )
    .action((request: DemoRequest, command: Command) => {
      // Simulated entries could never be taken out of the user's own workspace again.
      if (!command.optsWithGlobals<CommonOptions>().workspace && !process.env.RECKONER_WORKSPACE) {
        program.setOptionValue('workspace', demoDirectory(process.env));
      }
      return inWorkspace(command, async ({ client, deps, show }) => {
        const summary = await follow(client.workspace.simulate(request));
        show(
          { workspace: deps.ledger.directory, ...summary },
          ({ events, forecasts, workspace }) =>
            `Simulated ${countOf(events, 'event')} and ${countOf(forecasts, 'forecast')} in ${workspace}.`,
        );
      });
    });
}
