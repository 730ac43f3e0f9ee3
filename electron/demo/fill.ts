import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { DemoRequest, DemoSummary } from '../../shared/contract/workspace.ts';
import { required, UserError } from '../../shared/model/errors.ts';
import { DAY, HOUR, toInstant } from '../../shared/model/time.ts';
import { readHead } from '../ledger/entries.ts';
import { transactionFor } from '../ledger/ledger.ts';
import { withOwnNonce } from '../ledger/stamp.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Act } from './act.ts';
import { AGENT, type Member, MODEL, PLACEBO, REGULARS } from './cast.ts';
import { dailyChallenges } from './challenges.ts';
import { recordEvent } from './entries.ts';
import { experimentOn } from './experiment.ts';
import { morningAt } from './morning.ts';
import { addPlacebo } from './placebo.ts';
import { type PlayedEvent, playSeason, SIZES } from './season.ts';
import { seededRandom } from './world.ts';

interface Script {
  cast: Member[];
  /** In the order of their times. */
  acts: Iterable<Act>;
  total: number;
}

function eventAct(event: PlayedEvent): Act {
  return { at: event.close, play: (tx) => recordEvent(tx, event) };
}

/** Its events are played one at a time, as they would not fit in memory together. */
function paper(seed: number, now: number): Script {
  const { cast, events } = SIZES.paper;
  return { cast, acts: playSeason(SIZES.paper, seed, now).map(eventAct), total: events };
}

/** Results older than this are off Today, which leaves the queue to the user's own events. */
const SINCE_SEASON = 8 * DAY;

function tour(seed: number, now: number): Script {
  const today = Math.floor(now / DAY) * DAY;
  const end = today - SINCE_SEASON;
  const season = [...playSeason(SIZES.tour, seed, end)];
  // A stream apart from the season's, whose draws would otherwise repeat here.
  const random = seededRandom(~seed);
  addPlacebo(random, season);
  const acts = [
    ...season.map(eventAct),
    experimentOn(random, season, end + HOUR),
    ...dailyChallenges(random, end, today),
    ...morningAt(random, now),
  ].sort((a, b) => a.at - b.at);
  return { cast: [...REGULARS, PLACEBO, MODEL, AGENT], acts, total: acts.length };
}

const SUMMARY = `SELECT count(*) AS events, sum(json_array_length(slots)) AS markets, (SELECT count(*) FROM forecasters) AS forecasters,
  (SELECT count(*) FROM forecasts) AS forecasts FROM events`;

/** Fills an empty workspace with a simulated past, whole or not at all. */
export function fillDemo(
  { ledger }: Dependencies,
  { seed = 1, size = 'tour' }: DemoRequest,
  report: ReportProgress,
): Promise<DemoSummary> {
  const { author } = ledger;
  return ledger.write(
    (db) => {
      if (readHead(db).size > 0) {
        throw new UserError(`${ledger.directory} already holds entries. The demo fills only an empty workspace.`);
      }
      const { cast, acts, total } = { tour, paper }[size](seed, ledger.now());
      let done = 0;
      for (const act of acts) {
        const tx = transactionFor(db, author, act.at);
        if (done === 0) tx.appendDrafts(cast.map(({ entry }) => entry));
        act.play(tx, withOwnNonce({ author, at: toInstant(act.at) }));
        report({ stage: 'Simulating', done: ++done, total });
      }
      return required(db.get<DemoSummary>(SUMMARY), 'summary');
    },
    { isBulk: true },
  );
}
