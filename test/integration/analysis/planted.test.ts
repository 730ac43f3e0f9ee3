import { expect, test } from 'vitest';
import { seededRandom, simulateBelief, simulateEvent } from '../../../electron/demo/world.ts';
import { atHour, story } from '../../support/ledger-story.ts';

const BOLDNESS = { Honest: 1, Bold: 2, Timid: 0.4 };

/** Prices and Honest tell the truth. Muddled misjudges each market by itself, with no regard to the others. */
async function plantedWorld() {
  const { ledger, client, moveTo } = story();
  const random = seededRandom(1);
  moveTo(100);
  await ledger.write((tx) => {
    const names = [...Object.keys(BOLDNESS), 'Muddled'];
    const ids = names.map((name) => tx.append('forecaster', { name, type: 'imported' }).id);
    for (let index = 0; index < 300; index++) {
      const structure = index % 2 ? 'exclusive' : 'nested';
      const markets = ['a', 'b', 'c'].map((id) => ({ id, label: id }));
      const { truths, outcomes } = simulateEvent(random, structure, markets.length, 2);
      const question = tx.append('question', {
        event: `made-up:${index}`,
        title: `Event ${index}`,
        markets,
        structure,
      }).id;
      for (const [hour, truth] of truths.entries()) {
        const quotes = markets.map(({ id }, slot) => ({ market: id, probability: truth[slot]! }));
        const round = tx.append('round', { question, takenAt: atHour(hour), quotes }).id;
        const beliefs = [
          ...Object.values(BOLDNESS).map((boldness) =>
            simulateBelief(random, structure, truth, { noise: 0, boldness }),
          ),
          simulateBelief(random, 'independent', truth, { noise: 1, boldness: 1 }),
        ];
        for (const [member, probabilities] of beliefs.entries()) {
          tx.append('forecast', { forecaster: ids[member]!, round, probabilities, statedAt: atHour(hour) });
        }
      }
      const results = markets.map(({ id }, slot) => ({
        market: id,
        result: outcomes[slot] ? ('yes' as const) : ('no' as const),
      }));
      tx.append('resolution', { question, outcomes: results, closedAt: atHour(100) });
    }
  });
  return client;
}

const byName = <Row extends { forecaster: string }>({ rows }: { rows: Row[] }) =>
  Object.fromEntries(rows.map((row) => [row.forecaster, row]));

test('a planted overconfident, conservative and inconsistent forecaster is each found, and an honest one is cleared', async () => {
  const client = await plantedWorld();
  const settings = {};

  const calibration = byName(await client.analysis.reliability({ settings }));
  expect(calibration).toMatchObject({
    Bold: { leaning: 'above' },
    Timid: { leaning: 'below' },
    Honest: { leaning: 'unclear' },
  });
  const isBeyondChance = (name: string) => calibration[name]!.ece > calibration[name]!.eceLimit;
  expect(['Bold', 'Timid', 'Honest'].map(isBeyondChance)).toEqual([true, true, false]);

  const conservatism = byName(await client.analysis.conservatism({ settings }));
  expect(conservatism).toMatchObject({
    Timid: { leaning: 'below', slope: expect.closeTo(0.45, 1) },
    Bold: { leaning: 'above' },
  });
  expect(conservatism.Timid!.onYes!.gap.interval![1]).toBeLessThan(0);
  expect(conservatism.Honest).toMatchObject({ slope: expect.closeTo(1, 2), leaning: 'unclear' });

  const consistency = byName(await client.analysis.consistency({ settings }));
  expect(consistency.Honest).toMatchObject({ exclusive: { mean: 1 }, nested: { mean: 1 } });
  for (const check of ['exclusive', 'nested'] as const) {
    expect(consistency.Muddled![check]!.interval![1]).toBeLessThan(consistency.Honest![check]!.interval![0]);
  }

  const board = byName(await client.scores.leaderboard(settings));
  expect(byName(await client.analysis.skill({ settings })).Bold!.brier).toMatchObject({
    mean: expect.closeTo(board.Bold!.brier!, 12),
    interval: board.Bold!.brierInterval!.map((end) => expect.closeTo(end, 12)),
  });
});
