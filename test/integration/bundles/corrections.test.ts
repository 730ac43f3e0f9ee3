import { expect, test, vi } from 'vitest';
import { sender } from './setup.ts';

const release = vi.hoisted(() => ({ isLater: false }));

// Stands in for a later release, whose scoring gives other numbers.
vi.mock('../../../electron/evaluation/leaderboard.ts', async (original) => {
  const real = await original<typeof import('../../../electron/evaluation/leaderboard.ts')>();
  const scoreLeaderboard: typeof real.scoreLeaderboard = (...values) => {
    const scores = real.scoreLeaderboard(...values);
    if (!release.isLater) return scores;
    scores.settings.scoringVersion += 1;
    scores.rows[0]!.brier = 0.5;
    return scores;
  };
  return { ...real, scoreLeaderboard };
});

test('a score that a later release has corrected is reported apart, and the bundle still verifies', async () => {
  const { send, verify } = await sender();
  const path = await send();
  release.isLater = true;
  expect(await verify(path)).toMatchObject({
    ok: true,
    corrections: [expect.stringMatching(/brier: the bundle states 0\.\d+, and its entries give 0\.5/)],
  });
});
