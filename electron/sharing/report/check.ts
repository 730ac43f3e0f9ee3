import { differencesBetween } from '../bundles/format/differences.ts';
import { type StatedScores, scoreDifferences, statedScores } from '../bundles/format/scores.ts';
import type { ReportData } from './data.ts';
import { DATA_OPENS, renderPage } from './page.ts';

export interface ReportFlaw {
  /** The scores that it carries, which every version must; the page drawn from its data; or the rest of that data. */
  in: 'scores' | 'page' | 'data';
  message: string;
}

function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

/** The first way in which a page is not what this release would write, or null. The page is never run. */
export function checkReport(page: string, stated: StatedScores, expected: () => ReportData): ReportFlaw | null {
  const start = page.indexOf(DATA_OPENS) + DATA_OPENS.length;
  // Data of any other shape either cannot be drawn, or differs from what is expected.
  const data = orNull(() => JSON.parse(page.slice(start, page.indexOf('</script>', start))) as ReportData);
  const { data: carried } = statedScores.safeParse(data?.scores);
  if (!data || !carried || scoreDifferences(carried, stated).length > 0) {
    return { in: 'scores', message: "report.html does not carry the bundle's scores." };
  }
  if (orNull(() => renderPage(data)) !== page) {
    return { in: 'page', message: 'report.html is not the page that its own figures give: it has been edited.' };
  }
  const [first] = differencesBetween(data, expected());
  if (!first) return null;
  return { in: 'data', message: `report.html states what the entries do not, at ${first.path.join('.')}.` };
}
