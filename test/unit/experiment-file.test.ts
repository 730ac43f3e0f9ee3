import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadProgram } from '../../electron/cli/program.ts';
import { experimentSchema, forecasterOptions } from '../../shared/contract/experiment-file.ts';
import { fieldsOf } from '../../shared/presentation/experiment-files/edit.ts';
import { readExperiment } from '../../shared/presentation/experiment-files/read.ts';
import { readyMade, restarted } from '../../shared/presentation/experiment-files/ready-made.ts';

// "reckoner experiment schema" prints it anew.
test('the published schema is the one that files are checked by', () => {
  expect(JSON.parse(readFileSync('docs/reference/experiment.schema.json', 'utf8'))).toEqual(experimentSchema());
});

test('a file takes every option of "forecasters add"', async () => {
  const add = (await loadProgram('forecasters')).commands[0]!.commands.find((one) => one.name() === 'add')!;
  expect(new Set(Object.keys(forecasterOptions.shape))).toEqual(new Set(add.options.map((one) => one.attributeName())));
});

const COMMENTED = `# Why
name: trial # short
events:
  # Enough
  limit: 200
forecasters:
  # The usual one
  plain: {provider: openai, model: m} # cheap
  old:
contexts:
  - both # all of it
  - none
maxCost: 20 # dollars
`;

test('the form changes only its own keys, and keeps the comments', () => {
  const edited = fieldsOf(COMMENTED)!.with([
    [['name'], 'a: b'],
    [['events', 'limit'], ''],
    [['events', 'category'], ['2024']],
    [['forecasters'], ['plain', 'new']],
    [['contexts'], ['both', 'market']],
    [['maxCost'], ''],
  ]);
  const again = fieldsOf(edited)!.with([[['maxCost'], '2.50']]);
  expect(again.match(/#.*/g)).toEqual(COMMENTED.match(/#.*/g));
  expect(readExperiment(again).file).toEqual({
    name: 'a: b',
    events: { category: ['2024'] },
    forecasters: { plain: { provider: 'openai', model: 'm' }, new: 'new' },
    contexts: ['both', 'market'],
    maxCost: 2.5,
  });
});

test('a field shows whatever was typed into it', () => {
  const typed = fc.oneof(
    fc.string(),
    fc.stringMatching(/^\$?\d{0,12}[.,e]?\d{0,8}$/),
    fc.constantFrom('null', 'true', '~'),
  );
  fc.assert(
    fc.property(
      fc.array(typed, { maxLength: 3 }),
      fc.constantFrom(['maxCost'], ['events', 'seed'], ['gate', 'candidate']),
      (all, place) => {
        let text = readyMade(undefined, 'trial');
        for (const value of all) {
          text = fieldsOf(text)!.with([[place, value]]);
          expect(fieldsOf(text)!.text(place)).toBe(value);
        }
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('another ready-made file keeps what was chosen', () => {
  const chosen = fieldsOf(readyMade(undefined, 'experiment-1'))!.with([
    [['forecasters'], ['a']],
    [['maxCost'], '3'],
  ]);
  expect(readExperiment(restarted(chosen, 'recall', ['recall-1'])).file).toEqual({
    name: 'recall-2',
    study: 'recall',
    events: { limit: 100, seed: 1 },
    forecasters: ['a'],
    maxCost: 3,
  });
});
