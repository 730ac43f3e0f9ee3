import { Option } from '@commander-js/extra-typings';
import type { DerivedForecaster, DerivedList } from '../../shared/contract/derived.ts';
import { probability } from '../../shared/model/common.ts';
import { derivationMethod } from '../../shared/model/derivation.ts';
import { countOf } from '../../shared/model/format.ts';
import { collect, type Command, numeric } from './command.ts';
import { lines, listing } from './output.ts';

const derivedInWords = listing<DerivedForecaster>('No derived forecasters. Make one with `reckoner derive add`.', [
  { header: 'Name', value: ({ name }) => name },
  { header: 'Defined', value: ({ definedAt }) => definedAt },
  { header: 'Made from', value: ({ description }) => description },
]);

function listInWords({ derived, removed }: DerivedList): string {
  return lines(derivedInWords(derived), removed > 0 && `${countOf(removed, 'other')} had been defined and removed.`);
}

export function addDerive(program: Command): void {
  const derive = program.subcommand('derive', 'make forecasters from others, with no new calls');
  derive
    .subcommand('add <name>', 'define an ensemble, a recalibration or a blend with the market')
    .addOption(new Option('--method <kind>', 'how it is made').choices(derivationMethod.options).makeOptionMandatory())
    .requiredOption('--of <forecaster...>', 'what it is made from: two or more for an ensemble, else one', collect)
    .option('--market-share <share>', "the market's share of a blend, 0 to 1 (default: fitted)", numeric(probability))
    .runCreating(async ({ client, show }, name, { method, of, marketShare }) => {
      const added = await client.derived.add({ name, method, members: of, marketWeight: marketShare });
      show(added, ({ description }) => `Added ${added.name}: ${description}.`);
    });
  derive
    .subcommand('list', 'list the derived forecasters')
    .runCreating(async ({ client, show }) => show(await client.derived.list(), listInWords));
  derive
    .subcommand('remove <name>', 'take one out of the scores; its definition stays in the ledger')
    .runCreating(async ({ client, show }, name) =>
      show(await client.derived.remove({ name }), (removed) => `Removed ${removed.name}.`),
    );
}
