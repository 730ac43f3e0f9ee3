import type { SubmissionInput } from '../../shared/contract/challenges.ts';
import { SIMULATOR } from '../../shared/model/event-key.ts';
import { DAY, HOUR, toInstant } from '../../shared/model/time.ts';
import type { ChallengeTerms } from '../../shared/shapes/challenge.ts';
import { shapeOf } from '../../shared/shapes/index.ts';
import { appendChallenge } from '../questions/challenges/publish.ts';
import { recordSettlement } from '../questions/challenges/settle.ts';
import { findChallenge } from '../questions/challenges/store.ts';
import { recordSubmission } from '../questions/challenges/submit.ts';
import type { Act } from './act.ts';
import { type Member, REGULARS } from './cast.ts';
import { type Random, simulateBelief, simulateEvent } from './world.ts';

const DAYS = 40;

/** A list names a challenge by its shape and not by its source, so each title says that it is simulated. */
interface Played extends Pick<ChallengeTerms, 'title' | 'rule'> {
  answerOf: (member: Member) => SubmissionInput['answer'];
  value: string;
}

/** Tonnes are normal around a mean that could be known. */
function landings(random: Random, day: string): Played {
  const DEVIATION = 20;
  const mean = 400 + 50 * random.normal();
  return {
    title: `Simulated fish landings on ${day}, in tonnes`,
    rule: { shape: 'number', unit: 'tonnes', scale: DEVIATION },
    answerOf: ({ noise, boldness }) => ({
      mean: Math.round(mean + DEVIATION * noise * random.normal()),
      deviation: Math.round(DEVIATION / boldness),
    }),
    value: (mean + DEVIATION * random.normal()).toFixed(0),
  };
}

function grainIndex(random: Random, day: string): Played {
  const {
    truths: [truth = []],
    outcomes,
  } = simulateEvent(random, 'exclusive', 3, 1);
  const move = (1 - outcomes.indexOf(true)) * 1.1 + (random.uniform() - 0.5) * 0.8;
  return {
    title: `Simulated grain index on ${day}: up or down?`,
    rule: { shape: 'direction', reference: { value: '100' }, bandPercent: '0.5', boundary: 'neutral' },
    answerOf(member) {
      const beliefs = simulateBelief(random, 'exclusive', truth, member);
      const confidence = Math.max(...beliefs);
      const direction = beliefs[0] === confidence ? 'bullish' : beliefs[1] === confidence ? 'neutral' : 'bearish';
      return { direction, confidence };
    },
    value: (100 + move).toFixed(2),
  };
}

/** Published a day and a half before its deadline, answered at once, and settled half a day after it. */
function actsOf({ title, rule, answerOf, value }: Played, deadline: number): Act[] {
  const settlesAt = deadline + 12 * HOUR;
  const terms: ChallengeTerms = {
    title,
    deadline: toInstant(deadline),
    settlesAt: toInstant(settlesAt),
    rule,
    scoring: shapeOf(rule).scoring,
    source: { kind: 'manual', name: SIMULATOR },
    fallbacks: [],
    retryHours: 0,
  };
  const answers = REGULARS.map((member) => ({ member, answer: answerOf(member) }));
  let id = '';
  return [
    {
      at: deadline - 36 * HOUR,
      play(tx, written) {
        id = appendChallenge(tx, terms, written);
        const challenge = findChallenge(tx, id);
        for (const { member, answer } of answers) {
          const rationale = `This forecaster is simulated. ${member.manner}`;
          recordSubmission(tx, challenge, member.entry.id, { answer, rationale }, written);
        }
      },
    },
    {
      at: settlesAt,
      play: (tx, written) => recordSettlement(tx, { id, value, evidence: `The simulator drew ${value}.` }, written),
    },
  ];
}

/** Two daily challenges up to `end`, and one more of a number that is open on `today`. */
export function dailyChallenges(random: Random, end: number, today: number): Act[] {
  const on = (play: typeof landings, deadline: number): Act[] =>
    actsOf(play(random, toInstant(deadline).slice(0, 10)), deadline);
  const past = Array.from({ length: DAYS }, (_, back) => end - (back + 1) * DAY);
  return [
    ...past.flatMap((deadline) => [...on(landings, deadline), ...on(grainIndex, deadline)]),
    ...on(landings, today + 36 * HOUR).slice(0, 1),
  ];
}
