import { Argument } from 'commander';
import { z } from 'zod';
import { PUBLIC_DATASETS, type PublicDataset, publicDataset } from '../../shared/contract/datasets.ts';
import { type Command, parsedBy } from './command.ts';
import { CORRECT_OUTCOMES, importPaths } from './import.ts';
import { warn } from './output.ts';

interface Flags {
  round?: string;
  dryRun?: boolean;
  correctOutcomes?: boolean;
}

export function addDownload(program: Command): void {
  program
    .command('download')
    .description('fetch a public data set from its publisher, and import it')
    .addArgument(new Argument('<dataset>', 'which one').choices(publicDataset.options))
    .option('--round <date>', 'the due date of a ForecastBench round, such as 2026-03-01', parsedBy(z.iso.date()))
    .option('--dry-run', 'fetch it and show what would be imported, but record nothing')
    .option('--correct-outcomes', CORRECT_OUTCOMES)
    .runCreating(async (context, dataset: PublicDataset, { round, ...flags }: Flags) => {
      const { name, publisher, licence } = PUBLIC_DATASETS[dataset];
      warn(`${name}: published by ${publisher}. Licence: ${licence}.`);
      const { paths, note } = await context.client.datasets.download({ dataset, round });
      if (note) warn(`warning: ${note}`);
      await importPaths(context, paths, flags);
    });
}
