import { Option } from 'commander';
import type { DerivedList } from '../../shared/contract/derived.ts';
import { probability } from '../../shared/model/common.ts';
import { type DerivationMethod, derivationMethod } from '../../shared/model/derivation.ts';
import { countOf } from '../../shared/model/format.ts';
import { type Command, collect, numeral, parsedBy } from './command.ts';
import { formatTable } from './output.ts';

interface AddOptions {
  method: DerivationMethod;
  of: string[];
  marketShare?: number;
}

function listInWords({ derived, removed }: DerivedList): string {
  const table = formatTable(derived, [
    { header: 'Name', value: ({ name }) => name },
    { header: 'Defined', value: ({ definedAt }) => definedAt },
    { header: 'Made from', value: ({ description }) => description },
  ]);
  return [
    derived.length === 0 ? 'No derived forecasters. Make one with `reckoner derive add`.' : table,
    ...(removed > 0 ? [`${countOf(removed, 'other')} had been defined and removed.`] : []),
  ].join('\n');
}

export function addDerive(program: Command): void {
  const derive = program.command('derive').description('make forecasters from others, with no new calls');
  derive
    .command('add')
    .description('define an ensemble, a recalibration or a blend with the market')
    .argument('<name>')
    .addOption(new Option('--method <kind>', 'how it is made').choices(derivationMethod.options).makeOptionMandatory())
    .requiredOption('--of <forecaster...>', 'what it is made from: two or more for an ensemble, else one', collect)
    .option(
      '--market-share <share>',
      "the market's share of a blend, 0 to 1 (default: fitted)",
      parsedBy(numeral.pipe(probability)),
    )
    .runCreating(async ({ client, show }, name: string, { method, of, marketShare }: AddOptions) => {
      const added = await client.derived.add({ name, method, members: of, marketWeight: marketShare });
      show(added, ({ description }) => `Added ${added.name}: ${description}.`);
    });
  derive
    .command('list')
    .description('list the derived forecasters')
    .runCreating(async ({ client, show }) => show(await client.derived.list(), listInWords));
  derive
    .command('remove')
    .description('take one out of the scores; its definition stays in the ledger')
    .argument('<name>')
    .runCreating(async ({ client, show }, name: string) =>
      show(await client.derived.remove({ name }), (removed) => `Removed ${removed.name}.`),
    );
}
