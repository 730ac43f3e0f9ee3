import { DAY } from '../../../shared/model/time.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { readRegistrations, registrationOf } from '../../ledger/queries/experiments.ts';
import { readHead } from '../../ledger/entries.ts';
import type { HeldImport } from '../../ledger/queries/imports.ts';
import { originOf } from '../../ledger/queries/origins.ts';
import { memoized } from '../../ledger/sql.ts';
import { marketVariant } from '../table/columns.ts';
import { isTooNear } from '../table/load.ts';
import type { Row } from '../table/rows.ts';
import { rulesOf } from '../table/rules.ts';
import type { Selection } from '../table/select.ts';
import { readTable, type ScoredEvent, type Source } from '../table/table.ts';
import { type ArmRow, isHigher } from './assigned.ts';
import { outlastingReplays } from './outcomes.ts';
import { isSelfSet } from './own-questions.ts';
import { slicedIn } from './sliced.ts';

/** Stopping anywhere in the last tenth of a sample barely moves a fixed test's error. */
export const NEARLY_ALL = 0.9;

/** How a row's events came to be its sample. */
interface Drawn {
  /** It was imported or backtested in one go, or registered and is complete, so nobody chose when to stop. */
  isFixed: boolean;
  /** A backtest was asked about those events on which the market did badly. */
  isPicked: boolean;
}

export interface Sample extends Drawn {
  /** A filter chose its rows when they were imported. */
  isSliced: boolean;
}

/** The market's Brier over the rounds that could count. NaN if it has none, and null if no round could. */
function marketLossOn(event: ScoredEvent, minLeadHours: number): number | null {
  const { variant, lead, loss } = event.columns;
  const rounds = [...variant.keys()].filter(
    (at) => variant[at] === marketVariant(0) && !isTooNear(minLeadHours, event.hasPrices, lead[at] ?? Number.NaN),
  );
  return rounds.length === 0 ? null : meanOf(rounds.map((at) => loss[at] ?? Number.NaN).filter(Number.isFinite));
}

/** Whoever runs a backtest knows the outcomes, so it is held against all that it could have been asked. */
function backtestSample(db: Source, { variant, forecasts, identity }: Row, { events, settings }: Selection): Drawn {
  const { author } = readHead(db);
  const lastAsked = forecasts.reduce((last, { columns, at }) => Math.max(last, columns.seq[at] ?? 0), 0);
  // What a teammate's bundle brought afterwards could not have been asked about.
  const cameLater = ({ row: { resolution } }: ScoredEvent): boolean =>
    resolution !== null && resolution > lastAsked && (originOf(db, resolution)?.signer ?? author) !== identity.signer;
  const groupOf = ({ row }: ScoredEvent): string => `${row.collection} ${row.category}`;
  const answered = new Set(forecasts.map(({ event }) => event));
  const groups = new Set([...answered].map(groupOf));
  const [asked, skipped]: [Valued[], Valued[]] = [[], []];
  for (const event of events) {
    if (event.row.settledAt === null || !groups.has(groupOf(event))) continue;
    const value = marketLossOn(event, settings.minLeadHours);
    // A derived forecaster is asked wherever its members were. A model cannot be backtested from before its cutoff.
    const wasAsked = answered.has(event) || (!identity.derived && event.columns.variant.includes(variant?.seq ?? 0));
    const isKnown = !identity.mayHaveKnown && (event.end ?? Infinity) <= (variant?.cutoff ?? 0);
    if (value !== null && !isKnown && (wasAsked || !cameLater(event)))
      (wasAsked ? asked : skipped).push({ cluster: event.cluster, value });
  }
  const isWhole = asked.length >= NEARLY_ALL * (asked.length + skipped.length);
  // An event that is still open counts against a verdict only if it was asked about.
  const outlasting = outlastingReplays(db, events);
  const passedOver = events.filter(
    (event) =>
      outlasting.has(event.row.seq) &&
      !identity.derived &&
      groups.has(groupOf(event)) &&
      !event.columns.variant.includes(variant?.seq ?? 0),
  );
  const leavesOutOpen = asked.length < NEARLY_ALL * (asked.length + passedOver.length);
  const priced = (all: Valued[]): Valued[] => all.filter(({ value }) => !Number.isNaN(value));
  return { isFixed: isWhole, isPicked: leavesOutOpen || (isHigher(priced(asked), priced(skipped)) && !isWhole) };
}

export function samplesOf(db: Source, selection: Selection, imports: HeldImport[]): (row: Row) => Sample {
  const isSliced = slicedIn(db, imports);
  const importOf = (seq: number): number => imports.findLast((one) => one.seq < seq)?.seq ?? 0;

  /** Whether all of its events became scorable together: by one file, or on one day. */
  function cameTogether({ forecasts, identity }: Row): boolean {
    let go: number | undefined;
    return forecasts.every(({ event: { row }, columns, at }, index) => {
      const entry = identity.provenance === 'imported' && imports.length > 1 ? (columns.seq[at] ?? 0) : 0;
      if (entry === 0 && forecasts[index - 1]?.event.row === row) return true;
      const resolution = row.resolution ?? 0;
      const isByFile = row.umpire === 'file' || entry > resolution;
      const own = isByFile ? importOf(Math.max(entry, resolution)) : -Math.floor((row.settledAt ?? 0) / DAY);
      return own === (go ??= own);
    });
  }

  /** A registered sample is drawn by a seed before it is asked. Until all of it is in, whoever looks could stop. */
  function registeredSample(row: ArmRow, size: number): Drawn {
    const rules = rulesOf(selection.settings);
    const all = readTable(db).filter((event) => !isSelfSet(event));
    const done = all.filter(
      (event) =>
        event.row.settledAt !== null &&
        !rules.waits(event, selection.homeOf(row).today) &&
        event.columns.variant.some(
          (own, at) => own === row.variant?.seq && (row.assigned?.rounds.has(event.columns.round[at] ?? 0) ?? true),
        ),
    );
    // Whoever knows the outcomes can try seeds until one draws the market's worst events.
    const among = row.assigned ? { ...selection, events: all } : selection;
    const isPicked = row.identity.provenance === 'backtest' && backtestSample(db, row, among).isPicked;
    return { isFixed: done.length >= NEARLY_ALL * size, isPicked };
  }

  function sampleOf(row: ArmRow): Drawn {
    const { provenance, arm, signer } = row.identity;
    if (row.assigned) return registeredSample(row, row.assigned.rounds.size);
    if (arm) {
      const registered = registrationOf(readRegistrations(db), signer, arm.study);
      return registered ? registeredSample(row, registered.rounds.length) : { isFixed: false, isPicked: false };
    }
    if (provenance === 'live' || provenance === 'simulated')
      return { isFixed: provenance === 'simulated', isPicked: false };
    if (provenance !== 'backtest') return { isFixed: cameTogether(row), isPicked: false };
    const { isFixed, isPicked } = backtestSample(db, row, selection);
    return { isFixed: isFixed && cameTogether(row), isPicked };
  }

  /** A bundle may lack the imports and the events that show how it came about, and a receiver may hold others. */
  function withStated(row: Row): Sample {
    const { sample: stated, isAsStated } = selection.homeOf(row);
    if (stated && isAsStated) return stated;
    const { isFixed, isPicked } = sampleOf(row);
    return {
      isFixed: isFixed && (stated?.isFixed ?? true),
      isPicked: isPicked || (stated?.isPicked ?? false),
      isSliced: isSliced(row) || (stated?.isSliced ?? false),
    };
  }

  const known = new Map<Row, Sample>();
  return (row) => memoized(known, row, () => withStated(row));
}
