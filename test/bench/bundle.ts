import { statSync } from 'node:fs';
import { join } from 'node:path';
import { against, type Line, reckoner } from './measure.ts';

const TARGET_RATIO = 3;

/** Each of these makes a ledger of the entries and scores it, so a plain `verify` of the workspace is the yardstick. */
export function measureBundle(workspace: string, scratch: string): Line[] {
  const [path, other] = [join(scratch, 'paper.reckoner'), join(scratch, 'merged')];
  const timed = (work: string, ...args: string[]) =>
    against(
      work,
      () => reckoner(workspace, ...args),
      () => reckoner(workspace, 'verify'),
      3,
      { ratio: TARGET_RATIO, megabytes: 594 },
    );
  const lines = [
    timed('export, against verify', 'export', path),
    timed('verify the bundle, against verify', 'verify', path),
  ];
  const merges = ['merge', 'merge again'].map((work) => {
    const { seconds, megabytes } = reckoner(other, 'import', path);
    return {
      work,
      result: `${seconds.toFixed(1)} s, ${megabytes} MB, a file of ${Math.round(statSync(path).size / 1e6)} MB`,
      target: '60 s, 1,000 MB',
      isMet: seconds <= 60 && megabytes <= 1000,
    };
  });
  return [...lines, ...merges];
}
