import { DATA_OPENS } from '../../report/page.ts';
import { differencesBetween } from '../format/differences.ts';
import type { Derived } from '../format/version.ts';

function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

/** The first way in which a page is not what the entries give, or null. The page is never run. */
export function checkReport(page: string, derived: Omit<Derived<object>, 'scores'>): string | null {
  const start = page.indexOf(DATA_OPENS) + DATA_OPENS.length;
  // Data of any other shape either differs from what is expected, or cannot be drawn.
  const carried = orNull(() => JSON.parse(page.slice(start, page.indexOf('</script>', start))) as object);
  const [first] = differencesBetween(carried, derived.figures);
  if (!carried || first?.path[0] === 'scores') return "report.html does not carry the bundle's scores.";
  if (first) return `report.html states what the entries do not, at ${first.path.join('.')}.`;
  const isSame = orNull(() => derived.renderPage(carried, page)) === page;
  return isSame ? null : 'report.html is not the page that the entries give: it has been edited.';
}
