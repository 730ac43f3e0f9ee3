import type { ReportData } from '../../../electron/sharing/report/data.ts';
import { withholding } from '../../../shared/contract/bundles.ts';
import { DEFAULT_SETTINGS, type Leaderboard, rowIdentity, type ScoreRow } from '../../../shared/contract/scores.ts';
import { type Evidence, obstacle } from '../../../shared/contract/verdicts.ts';
import { BASELINES } from '../../../shared/scoring/price.ts';
import { VERDICTS, type Verdict } from '../../../shared/scoring/verdict.ts';
import { BASES } from '../../../shared/scoring/wording.ts';

const each = <Value>(names: object, value: Value) =>
  Object.fromEntries(Object.keys(names).map((name) => [name, value]));

const LISTS = ['forecasters', 'events', 'categories', 'venues', 'provenances', 'modes', 'horizons', 'prompts'];

function evidenceOf(verdict: Verdict, count: number): Evidence {
  const isSingle = count === 1;
  const isClaim = verdict === 'exploratory' || verdict === 'withheld';
  const setAside = verdict === 'better' || verdict === 'tooFew' || verdict === 'withheld' ? count : 0;
  return {
    events: count,
    clusters: Math.min(count, 4),
    gap: verdict === 'tooFew' && isSingle ? null : -0.01234,
    interval: verdict === 'tooFew' ? null : [-0.02345, -0.00123],
    finding: isClaim ? (isSingle ? 'worse' : 'better') : verdict,
    test: isSingle ? 'fixed' : 'sequential',
    tries: count,
    isExploratory: verdict === 'exploratory' || (verdict === 'unclear' && isSingle),
    obstacles: verdict === 'withheld' ? obstacle.options : [],
    eventsNeeded: verdict === 'unclear' && !isSingle ? 2345 : null,
    waiting: setAside,
    oldPrices: setAside,
    overruled: setAside,
    corrected: setAside,
    overdue: setAside,
    cancelled: setAside,
    correctedCutoffs:
      setAside > 0
        ? [{ forecaster: 'owl', from: isSingle ? null : '2026-06-01', to: '2025-01-01', events: count }]
        : [],
  };
}

function rowOf(verdict: ScoreRow['verdict'], count: number, flags: object): ScoreRow {
  const provenance = rowIdentity.shape.provenance.options[verdict ? Math.min(3, VERDICTS.indexOf(verdict)) : 4]!;
  const isFirst = verdict === VERDICTS[0];
  const interval = isFirst ? ([-0.12345, 0.23456] as [number, number]) : null;
  return {
    row: 'row',
    forecaster: 'owl',
    displayName: 'owl',
    label: 'owl (v2)',
    forecasterId: 'id',
    signer: null,
    promptId: null,
    mode: null,
    provenance,
    arm: null,
    mayHaveKnown: false,
    derived: isFirst ? 'The mean of two' : null,
    events: count,
    rounds: count,
    probabilities: count,
    pairedEvents: count,
    provisional: !isFirst,
    brier: 0.12345,
    ece: 0.01234,
    averageReturn: 1.23456,
    brierVsMarket: isFirst ? -0.01234 : 0.01234,
    brierInterval: interval,
    eceInterval: interval,
    averageReturnInterval: interval,
    brierVsMarketInterval: interval,
    longShots: isFirst,
    verdict,
    basis: isFirst && count > 1 ? Object.values(BASES).join(', and ') : null,
    evidence: verdict && evidenceOf(verdict, count),
    tiedAt: isFirst || verdict === 'worse' ? 1 : null,
    rankedBy: 'gap',
    coverage: 1,
    corrected: 0,
    ranks: { brier: isFirst ? 1 : null, ece: null, averageReturn: null },
    excluded: {},
    flags: isFirst || verdict === 'withheld' ? each(flags, count) : {},
  };
}

/** Made-up data that between them bring out every sentence of the page, in the singular and the plural. */
export function specimens(exclusions: object, flags: object, verdicts: readonly Verdict[] = VERDICTS): ReportData[] {
  return BASELINES.map((baseline, index) => {
    const count = [1234, 1][index] ?? 0;
    const isFull = index === 0;
    const filter = isFull
      ? { ...Object.fromEntries(LISTS.map((name) => [name, ['x', 'y']])), study: 's', from: '2026', to: '2027' }
      : {};
    const switches = { ...DEFAULT_SETTINGS, common: isFull, afterScheduledClose: isFull, withLeaks: isFull };
    const scores: Leaderboard = {
      settings: { ...switches, baseline, seed: 1, filter, draws: 1000, scoringVersion: 1 },
      excluded: each(exclusions, count),
      rows: [...verdicts, null].slice(0, count > 0 ? undefined : 1).map((verdict) => rowOf(verdict, count, flags)),
    };
    // Only format 2 says why an interval that excludes 0 could be luck.
    if (verdicts === VERDICTS && count > 0)
      scores.rows.splice(3, 0, { ...rowOf('unclear', count, flags), brierVsMarketInterval: [-0.02, -0.001] });
    const signed = {
      signer: 'a'.repeat(64),
      size: 9,
      root: 'b'.repeat(64),
      signedAt: '2026-03-01T12:00:00.000Z',
      signature: '',
    };
    const contents = {
      complete: !isFull,
      filter,
      ledgerEntries: count,
      entries: count,
      kinds: {},
      events: count,
      texts: count,
      forecasters: [{ name: 'owl', signer: signed.signer, inLedger: count, inBundle: 1 }],
      withhold: isFull ? withholding.exclude(['addresses']).options : [],
      withheldTexts: count,
      openChallengesLeftOut: count,
    };
    const selected = Array.from({ length: Math.min(count, 11) }, (_, place) => ({
      forecaster: 'owl',
      label: 'owl (v2)',
      forecasterId: 'id',
      signer: signed.signer,
      provenance: 'live' as const,
      shape: place === 1 ? 'number' : 'markets',
      held: 76,
      leftOut: place === 2 ? null : 124,
    }));
    const bundle = count > 0 ? { signed, contents } : null;
    return {
      scores,
      bundle,
      simulated: isFull,
      selected,
      changedOutcomes: { corrected: count, overruled: count },
      diagrams: [],
      trackRecords: [],
      challenges: [],
      challengesLeftOut: count,
      events: [],
      eventsLeftOut: count,
      rationalesLeftOut: count,
    };
  }).flatMap((data) => (data.bundle ? [data] : [data, { ...data, scores: { ...data.scores, rows: [] } }]));
}
