import { type AgentQuestion, CLAIM_LIMITS } from '../../../shared/contract/agent-claims.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { DAY, toMillis } from '../../../shared/model/time.ts';
import type { ChallengeTerms } from '../../../shared/shapes/challenge.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { isWithinRetryWindow } from '../../ledger/intent.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { QuestionError } from '../answers/error.ts';
import { describeFeedKey } from '../feeds/read.ts';
import { appendChallenge, freeze } from './publish.ts';
import { ASKED_BY_AGENTS, type Challenge, challengesWhere, findChallenge } from './store.ts';

const MOST_RULE_CHARACTERS = 4000;

function checkQuestion(deps: Dependencies, { source, details, settlesAt, rule }: AgentQuestion): void {
  if (source.kind === 'manual' && !details)
    throw new UserError('The owner settles this question, so state in `details` exactly what counts.');
  if (source.kind === 'fred' && describeFeedKey(deps, 'fred').source === null)
    throw new UserError('This workspace has no key for FRED, so it could not settle the question.');
  if (toMillis(settlesAt) > deps.ledger.now() + CLAIM_LIMITS.daysToSettle * DAY)
    throw new UserError(`A question must settle within ${CLAIM_LIMITS.daysToSettle} days.`);
  if (JSON.stringify(rule).length > MOST_RULE_CHARACTERS)
    throw new UserError(`A rule has at most ${MOST_RULE_CHARACTERS} characters.`);
}

/** A retry may work its times out anew, so within the retry window they tell nothing apart. */
function refuseTwin(db: Reader, unsettled: Challenge[], terms: ChallengeTerms, now: number): void {
  const untimed = (one: ChallengeTerms): string => canonicalJson({ ...one, deadline: undefined, settlesAt: undefined });
  const twin = unsettled.find(
    ({ terms: other, written }) =>
      untimed(other) === untimed(terms) &&
      (other.deadline === terms.deadline || isWithinRetryWindow(db, toMillis(written.at), now)),
  );
  if (!twin) return;
  throw new QuestionError(
    'duplicate',
    `You have asked this already. To revise, give ${twin.id} as the event, with a reason.`,
  );
}

function checkLimits(db: Reader, unsettled: Challenge[], terms: ChallengeTerms, agent: string, now: number): void {
  const { questionsADay, unsettledQuestions, manualQuestions } = CLAIM_LIMITS;
  const isManual = ({ source }: ChallengeTerms): boolean => source.kind === 'manual';
  const sql = `${ASKED_BY_AGENTS} AND asked_by = ? AND (SELECT recorded_at FROM entries WHERE seq = events.seq) > ?`;
  const over = (limit: string): Error => new QuestionError('limit', `You are at the limit of ${limit}.`);
  if (db.column(sql, agent, now - DAY).length >= questionsADay) throw over(`${questionsADay} questions in 24 hours`);
  if (unsettled.length >= unsettledQuestions) throw over(`${unsettledQuestions} unsettled questions`);
  if (isManual(terms) && unsettled.filter((one) => isManual(one.terms)).length >= manualQuestions)
    throw over(`${manualQuestions} questions that wait for the owner to settle them`);
}

/** Freezes a question that an agent sets itself. Nothing is fetched for it until it falls due. */
export function askSelf(
  deps: Dependencies,
  tx: Transaction,
  agent: string,
  question: AgentQuestion,
  written: Stamp,
): Challenge {
  checkQuestion(deps, question);
  const [terms, now] = [{ ...freeze(deps, question), askedBy: agent }, toMillis(written.at)];
  const unsettled = challengesWhere(tx, `${ASKED_BY_AGENTS} AND asked_by = ? AND resolution IS NULL`, agent);
  refuseTwin(tx, unsettled, terms, now);
  checkLimits(tx, unsettled, terms, agent, now);
  return findChallenge(tx, appendChallenge(tx, terms, written));
}
