import { hash } from 'node:crypto';
import type { Body, Entry } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import {
  CHALLENGE_NAMESPACE,
  isChallenge,
  makeEventKey,
  SIMULATED_ENDING,
  SIMULATOR,
} from '../../../shared/model/event-key.ts';
import { challengeTermsOf, questionOf } from '../../../shared/shapes/challenge.ts';
import { marketOutcomes, marketsOf, ruleOf, stateAnswer } from '../../../shared/shapes/markets.ts';
import { readVersion } from '../entries.ts';
import { canonicalJson } from '../hash.ts';
import type { EventRow } from '../queries/events.ts';
import type { RoundDetails } from './target.ts';
import { referTo, signerAt, type Target } from './target.ts';

/** A challenge's id is a hash of all that it says, so that nobody can publish another rule under it. */
export function challengeKey(question: Omit<Body<'question'>, 'event'>): string {
  const id = hash('sha256', canonicalJson({ ...question, event: undefined }), 'hex');
  const source = question.resolver?.source;
  const ending = source?.kind === 'manual' && source.name === SIMULATOR ? SIMULATED_ENDING : '';
  return makeEventKey(CHALLENGE_NAMESPACE, id.slice(0, id.length - ending.length) + ending);
}

export function checkVersion({ id, body }: Entry<'question' | 'amendment'>, held: EventRow | undefined): void {
  if (held && (held.frozen || body.policy?.frozen)) throw new UserError(`The rule of ${body.event} is frozen.`);
  if (held && held.shape !== (body.rule?.shape ?? 'markets')) throw new UserError('An event keeps its shape.');
  const rule = ruleOf(body);
  if (rule && canonicalJson(body.markets) !== canonicalJson(marketsOf(rule))) {
    throw new UserError(`The markets of ${body.event} do not follow from its rule.`);
  }
  if (body.askedBy && !isChallenge(body.event)) throw new UserError("An agent's question is a challenge.");
  if (!isChallenge(body.event)) return;
  const { event, written } = body;
  const terms = challengeTermsOf(body);
  const isWhole = terms && written && canonicalJson({ ...questionOf(terms), event, written }) === canonicalJson(body);
  // An entry of format 1 holds no key, and is named by its own hash.
  if (!isWhole || (event !== challengeKey(body) && event !== makeEventKey(CHALLENGE_NAMESPACE, id))) {
    throw new UserError(`${event} is not the challenge that its key names.`);
  }
}

/** A sealed question's answers are timed by its publisher's clock, and a shaped one's markets follow from the answer. */
export function checkForecast(target: Target, { seq, body }: Entry<'forecast'>, round: RoundDetails): void {
  const { event, version } = round;
  if (event.sealed && (!body.written || signerAt(target, seq) !== signerAt(target, event.seq))) {
    throw new UserError('A challenge takes submissions only in the workspace that published it.');
  }
  const rule = event.shape === 'markets' ? null : ruleOf(readVersion(target.record, version).body);
  if (!rule && body.answer) throw new UserError('Yes/no markets are answered with a probability for each.');
  if (rule && canonicalJson(stateAnswer(rule, body.answer).probabilities) !== canonicalJson(body.probabilities)) {
    throw new UserError("A forecast's probabilities do not follow from its answer.");
  }
}

export function checkResolution(target: Target, { seq, body }: Entry<'resolution'>, event: EventRow): void {
  if (event.frozen) {
    if (signerAt(target, seq) !== signerAt(target, event.seq) || !body.written || !body.by) {
      throw new UserError('Only its publisher can settle a challenge, and only by its rule.');
    }
    const replaced = body.replaces ? referTo(target, body.replaces.id, 'resolution') : null;
    if (replaced !== event.resolution) throw new UserError('This challenge has already been settled or cancelled.');
  }
  const rule = event.shape === 'markets' ? null : ruleOf(readVersion(target.record, body.question).body);
  if (rule && canonicalJson(marketOutcomes(rule, body)) !== canonicalJson(body.outcomes)) {
    throw new UserError('The outcome does not fit the challenge.');
  }
}
