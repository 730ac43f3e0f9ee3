import { afterEach, expect, test, vi } from 'vitest';
import type { BundleVerification } from '../../../shared/contract/bundles.ts';
import { sender, signedAgain, unzip, zip } from './setup.ts';

const later = vi.hoisted(() => ({ scoring: false, wording: false }));
afterEach(() => void Object.assign(later, { scoring: false, wording: false }));

// These stand in for a later release, whose scoring gives other numbers, or whose labels and page read otherwise.
vi.mock('../../../electron/scoring/table/leaderboard.ts', async (original) => {
  const real = await original<typeof import('../../../electron/scoring/table/leaderboard.ts')>();
  const scoreLeaderboard: typeof real.scoreLeaderboard = (...values) => {
    const scores = structuredClone(real.scoreLeaderboard(...values));
    if (later.wording) for (const row of scores.rows) Object.assign(row, { label: `The ${row.label}`, logScore: 1 });
    if (!later.scoring) return scores;
    scores.settings.scoringVersion += 1;
    scores.rows[0]!.ece = 0.5;
    return scores;
  };
  return { ...real, scoreLeaderboard };
});
vi.mock('../../../electron/sharing/report/page.ts', async (original) => {
  const real = await original<typeof import('../../../electron/sharing/report/page.ts')>();
  return {
    ...real,
    get REPORT_VERSION() {
      return real.REPORT_VERSION + Number(later.wording);
    },
    renderPage: (data: any) => real.renderPage(data).replace('<h1>', later.wording ? '<h1>New ' : '<h1>'),
  };
});

const notPassed = ({ checks }: BundleVerification) =>
  Object.fromEntries(checks.filter(({ state }) => state !== 'passed').map(({ part, state }) => [part, state]));

test('after a release rewords and restyles, scores and tables still pass, and the report is called unconfirmed', async () => {
  const { send, verify } = await sender();
  const old = await send();
  expect(await verify(old)).toMatchObject({ ok: true, confirmed: true });
  later.wording = true;
  const result = await verify(old);
  expect([result.ok, result.confirmed, notPassed(result)]).toEqual([true, false, { report: 'unconfirmed' }]);
  expect(result.checks.at(-1)!.words).toContain('What report.html shows was not confirmed');

  const newer = await send();
  expect((await verify(newer)).confirmed).toBe(true);
  later.wording = false;
  expect(notPassed(await verify(newer))).toEqual({ report: 'unconfirmed' });
});

test('a score that a later release has corrected is reported apart, and the bundle still verifies', async () => {
  const { send, verify } = await sender();
  const path = await send();
  later.scoring = true;
  const result = await verify(path);
  expect(result).toMatchObject({
    ok: true,
    confirmed: false,
    corrections: [expect.stringMatching(/ece: the bundle states 0\.\d+, and its entries give 0\.5/)],
  });
  expect(notPassed(result)).toEqual({ scores: 'unconfirmed', tables: 'unconfirmed', report: 'unconfirmed' });
});

test('naming another version never makes an edited report or table pass', async () => {
  const { send, verify, ledger } = await sender();
  const files = unzip(await send());
  const after = async (name: string, from: string | RegExp, to: string) => {
    const edited = { ...files, [name]: files[name]!.replace(from, to) };
    return notPassed(await verify(zip(signedAgain(edited, ledger, (manifest) => manifest.reportVersion++))));
  };
  expect(await after('report.html', '', '')).toEqual({});
  expect(await after('report.html', '>0.0', '>0.9')).toEqual({ report: 'unconfirmed' });
  expect(await after('report.html', '"brier":0.', '"brier":1.')).toEqual({ report: 'failed' });
  expect(await after('report.html', /^[^]*$/, '<p>Trust me</p>')).toEqual({ report: 'failed' });
  expect(await after('leaderboard.csv', ',0.', ',1.')).toEqual({ tables: 'failed' });
  expect(await after('probabilities.csv', ',0.25,', ',0.15,')).toEqual({ tables: 'failed' });
  later.scoring = true;
  expect(await after('probabilities.csv', ',0.25,', ',0.15,')).toMatchObject({ tables: 'unconfirmed' });
});
