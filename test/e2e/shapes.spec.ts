import { join } from 'node:path';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { cancelByHand, settleByHand } from '../../electron/questions/challenges/settle.ts';
import { publishChallenge } from '../../electron/questions/challenges/publish.ts';
import { submit } from '../../electron/questions/challenges/submit.ts';
import { DAY, HOUR, toInstant } from '../../shared/model/time.ts';
import { clientThrough } from '../bench/drive.ts';
import { expect, openEvent, test } from './app.ts';
import { saver } from './files.ts';
import { faultsOnScreen } from './walk.ts';

const SHAPES = {
  Direction: {
    rule: { shape: 'direction', reference: { value: '1300' }, bandPercent: '0.30', boundary: 'neutral' },
    answers: ['bullish', 'neutral', 'bearish'].map((direction) => ({ direction, confidence: 0.7 })),
    result: { value: '1320' },
    best: /alpha.*bullish 70.0%.*85.0/,
  },
  Number: {
    rule: { shape: 'number', unit: 'mm', scale: 1 },
    answers: [{ mean: 3.4, deviation: 0.5 }, { mean: 2, deviation: 0.3 }, { samples: [3, 4, 4.5, 5, 7] }],
    result: { value: '3.2' },
    best: /alpha.*3.4 ± 0.5.*0.1483/,
  },
  'Yes/no': {
    rule: { shape: 'binary' },
    answers: [0.2, 0.9, 0.55].map((probability) => ({ probability })),
    result: { outcome: 'yes' },
    best: /beta.*yes 90.0%.*0.0100/,
  },
  Category: {
    rule: { shape: 'category', categories: ['low', 'middle', 'high'], ordered: true },
    answers: [0.1, 0.3, 0.7].map((high) => ({ probabilities: { low: 0.8 - high, middle: 0.2, high } })),
    result: { outcome: 'high' },
    best: /gamma.*high 70.0%.*0.0467/,
  },
};

/** Of each shape a sealed challenge, a settled one and a cancelled one, answered by three agents an hour apart. */
async function seed(directory: string) {
  let now = 0;
  const deps = openWorkspace(directory, { env: {}, clock: { now: () => now, sleep: async () => {} } });
  now = Date.now() - 60 * DAY;
  for (const state of ['settled', 'cancelled', 'sealed']) {
    for (const [name, { rule, answers, result }] of Object.entries<any>(SHAPES)) {
      const deadline = now + (state === 'sealed' ? 90 : 1) * DAY;
      const id = await publishChallenge(deps, {
        title: `${name} ${state}`,
        deadline: toInstant(deadline),
        settlesAt: toInstant(deadline + HOUR),
        rule,
        source: { kind: 'manual', name: 'The gauge' },
      });
      for (const [index, agent] of ['alpha', 'beta', 'gamma'].entries()) {
        now += HOUR;
        const said = { challenge: id, answer: answers[index], rationale: `The view of ${agent}.` };
        await submit(deps.ledger, { name: agent, type: 'agent' }, said, deps.ledger.stamp());
      }
      now += HOUR;
      if (state === 'cancelled') await cancelByHand(deps, id, 'The gauge broke');
      now += 2 * DAY;
      if (state === 'settled') await settleByHand(deps.ledger, { id, ...result, evidence: 'Read at noon' });
    }
  }
  deps.ledger.close();
}

test('a question of every shape is listed and shown, and a sealed answer is on no screen', async ({ launch, home }) => {
  await seed(join(home, 'own'));
  const app = await launch({ RECKONER_WORKSPACE: join(home, 'own') });
  const { page, goTo } = app;
  const answers = page.getByRole('table', { name: 'Answers' });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await app.resize(800, 900);
  await goTo('Events');
  await expect(page.getByRole('row', { name: 'Number settled' })).toContainText('3.23 entrants–3.424.7');
  await expect(page.getByRole('row', { name: 'Yes/no sealed' })).toContainText('Sealed3 entrants––––');
  await app.shoot('shapes-list');
  await page.getByLabel('Shape').selectOption({ label: 'Number' });
  await expect(page.getByRole('status').filter({ hasText: 'events' })).toHaveText('3 of 12 events');
  await page.getByLabel('Shape').selectOption({ label: 'Any shape' });

  for (const [name, { best, rule }] of Object.entries(SHAPES)) {
    await openEvent(app, `${name} settled`);
    await expect(answers.getByRole('row').nth(1)).toHaveText(best);
    await expect(page.getByText('Consensus of 3')).toBeVisible();
    await expect(page.getByRole('img', { name })).toBeVisible();
    for (const refused of ['Dispute', 'Your forecast', 'Ask models']) await expect(button(refused)).toBeHidden();
    await app.shoot(`${rule.shape}-settled`);
    if (name === 'Number') expect(await faultsOnScreen(app, 'main')).toEqual([]);

    await openEvent(app, `${name} cancelled`);
    await expect(page.getByRole('region', { name: 'Result' })).toContainText('The gauge broke');
    await app.shoot(`${rule.shape}-cancelled`);

    await openEvent(app, `${name} sealed`);
    await expect(page.getByText('3 answers are sealed')).toBeVisible();
    await expect(page.locator('main')).not.toContainText('alpha');
    await app.shoot(`${rule.shape}-sealed`);
    await app.press('Unseal');
    await expect(page.getByRole('article', { name: 'beta' })).toContainText('The view of beta.');
    await app.shoot(`${rule.shape}-open`);
  }

  await (await clientThrough(page)).derived.add({ name: 'panel', method: 'mean', members: ['alpha', 'beta'] });
  await openEvent(app, 'Number settled');
  await expect(answers.getByRole('row', { name: 'panel' })).toContainText('2.7 ± 0.4');
  const saved = await saver(app, home)(page.getByRole('region', { name: 'Answers' }), 'chart', 'CSV');
  // 3.4 ∓ 1.96 × 0.5
  expect(saved.text).toMatch(/alpha,3.4,0.95,2.420\d+,4.379\d+,3.2/);
});
