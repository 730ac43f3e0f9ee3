import type { Leaderboard, ScoreSettings } from '../../shared/contract/scores.ts';
import type { Manifest } from './layout.ts';

const TOLERANCE = 1e-9;

/** A bundle's scores are those of all that it holds. Its filter has done its work, except to name a study. */
export function settingsOf(scoring: Omit<ScoreSettings, 'filter'>, { filter }: Manifest['contents']): ScoreSettings {
  const { baseline, minLeadHours, common, afterScheduledClose, seed } = scoring;
  return { baseline, minLeadHours, common, afterScheduledClose, seed, filter: { study: filter.study } };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function differencesIn(stated: unknown, found: unknown, path: string): string[] {
  if (typeof stated === 'number' && typeof found === 'number' && Math.abs(stated - found) <= TOLERANCE) return [];
  if (isRecord(stated) && isRecord(found)) {
    const keys = new Set([...Object.keys(stated), ...Object.keys(found)]);
    return [...keys].flatMap((key) => differencesIn(stated[key], found[key], `${path} ${key}`));
  }
  const spell = (value: unknown): string => (value === undefined ? 'nothing' : JSON.stringify(value));
  return stated === found ? [] : [`${path}: the bundle states ${spell(stated)}, and its entries give ${spell(found)}.`];
}

/** Where the stated scores are not the ones that were worked out, in sentences. */
export function scoreDifferences(stated: Leaderboard, found: Leaderboard): string[] {
  const nameOf = ({ label, provenance }: Leaderboard['rows'][number]): string => `${label} (${provenance})`;
  const unmatched = new Map(found.rows.map((row) => [row.row, row]));
  const differences = stated.rows.flatMap((row) => {
    const own = unmatched.get(row.row);
    unmatched.delete(row.row);
    return own ? differencesIn(row, own, nameOf(own)) : `${nameOf(row)}: the entries give no such row.`;
  });
  const isInOrder = stated.rows.every(({ row }, index) => row === found.rows[index]?.row);
  if (!isInOrder && differences.length + unmatched.size === 0)
    differences.push('The rows are not in the order of their scores.');
  const settings = { ...stated.settings, scoringVersion: found.settings.scoringVersion };
  return [
    ...differences,
    ...Array.from(unmatched.values(), (row) => `${nameOf(row)}: the bundle leaves this row out.`),
    ...differencesIn(stated.excluded, found.excluded, 'Left out as'),
    ...differencesIn(settings, found.settings, 'The setting'),
  ];
}
