import type { MarkedPage } from '../../../shared/contract/studies.ts';
import { required } from '../../../shared/model/errors.ts';
import { countOf } from '../../../shared/model/format.ts';
import { wilsonInterval } from '../../../shared/scoring/calibration.ts';
import { type Estimate, spanning } from '../../../shared/scoring/estimate.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { clusteredEvents } from '../../scoring/links/clusters.ts';
import { clusterOf } from '../../scoring/table/load.ts';
import { pageOf } from '../../questions/traces/steps.ts';
import type { Design } from './design.ts';
import { type Audit, auditsOf } from './leak-job.ts';
import {
  amongForecasters,
  type Analysis,
  authorOf,
  type OnEvent,
  scoresOf,
  shareOf,
  versionedLabel,
} from './measure.ts';
import { seenIn } from './seen.ts';

/** Leaks should be rare, and the spread of a few rare ones understates how many there may be. Wilson's bounds do not. */
function rateOf(forecasts: (OnEvent & { isLeak: boolean })[]): Estimate {
  const rate = shareOf(forecasts, ({ isLeak }) => isLeak);
  const clusters = new Set(forecasts.map(({ event }) => clusterOf(event))).size;
  return rate.mean > 0 && rate.mean < 1 ? spanning(rate, wilsonInterval(rate.mean * clusters, clusters)) : rate;
}

function marksOf(db: Reader, audits: Audit[]): Pick<MarkedPage, 'tool' | 'url' | 'pageTitle' | 'page' | 'passage'>[] {
  const marks = audits.flatMap((audit) => audit.marks);
  const listed = marks.map(({ step, result, passage }) => {
    const { tool, url = null, title = null } = required(seenIn(db, step)[result], 'marked result');
    const pages = readEntry(db, step, 'step').body.pages?.map((id) => pageOf(db, id));
    const page = pages?.find((one) => one.url === url) ?? null;
    return { tool, url, pageTitle: title, page, passage: passage === undefined ? null : readBlob(db, passage) };
  });
  return [...new Map(listed.map((one) => [JSON.stringify(one), one])).values()];
}

/** A forecast counts once all of its parts are read, by the latest version of the judge that has answered. */
export function analyseLeaks(
  { db, author }: Ledger,
  { name, sample }: Design,
  judge: string,
  scope: Parameters<typeof amongForecasters>[2],
): Analysis {
  const eventAt = clusteredEvents(db);
  const sampled = sample.flatMap(({ event: seq, forecasts }) => {
    const event = eventAt(seq);
    const isOwn = (audit: Audit): boolean => audit.name === judge && audit.written.author === author;
    return forecasts.map((forecast) => ({ event, forecast, all: auditsOf(db, event, forecast).filter(isOwn) }));
  });
  const given = sampled.flatMap(({ all }) => all);
  const version = given.reduce((latest, one) => Math.max(latest, one.version), 1);
  const variants = readVariants(db);
  const read = sampled.flatMap(({ event, forecast, all }) => {
    const audits = all.filter((one) => one.version === version);
    const who = authorOf(db, variants, forecast);
    return who ? { who, event, audits } : [];
  });
  const observations = read.flatMap(({ audits, ...one }) => {
    const [first] = audits;
    if (!first || new Set(audits.map(({ part }) => part)).size < first.parts) return [];
    const marking = audits.find(({ marks }) => marks.length > 0);
    const result = marking ? 'Leak' : 'None found';
    return { ...one, arm: null, entry: (marking ?? first).seq, isLeak: marking !== undefined, result };
  });
  const marked = read.flatMap(({ who, event, audits }) =>
    marksOf(db, audits).map((mark) => ({ ...who, event: event.key, title: event.title, ...mark })),
  );
  const missing = sampled.length - observations.length;
  const caveats =
    missing > 0 ? [`Left out, as not all that they saw has been read: ${countOf(missing, 'forecast')}.`] : [];
  const scores = scoresOf(observations, (own) => ({ rate: rateOf(own) }));
  const differences = amongForecasters(observations, ({ isLeak }) => Number(isLeak), scope);
  const label = versionedLabel({ name: judge, version }, given);
  return {
    observations,
    results: { name, kind: 'leak', judge: label, scores, marked, differences, excluded: {}, caveats },
  };
}
