import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { ChallengeTerms } from '../../../shared/shapes/challenge.ts';
import { questionOf } from '../../../shared/shapes/challenge.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { challengeKey } from '../../ledger/projections/policy.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { QuestionError } from '../answers/error.ts';
import { checkTerms } from './check.ts';
import { CHALLENGE_SETTINGS } from './settings.ts';
import { challengesWhere, OWN_CHALLENGES } from './store.ts';

type NamedFeed = NonNullable<ChallengeDraft['fallbacks']>[number];

/** Copies every setting that bears on a draft into its terms, the feeds' addresses included. */
export function freeze(deps: Dependencies, draft: ChallengeDraft, template?: string): ChallengeTerms {
  const pinned = (feed: NamedFeed): Feed => (feed.kind === 'csv' ? feed : { ...feed, url: baseUrlOf(deps, feed.kind) });
  const terms = {
    ...draft,
    deadline: toInstant(toMillis(draft.deadline)),
    settlesAt: toInstant(toMillis(draft.settlesAt)),
    scoring: shapeOf(draft.rule).scoring,
    source: draft.source.kind === 'manual' ? draft.source : pinned(draft.source),
    fallbacks: (draft.fallbacks ?? []).map(pinned),
    retryHours: draft.retryHours ?? readSetting(deps.ledger.db, CHALLENGE_SETTINGS).retryHours,
    template,
  };
  checkTerms(terms, deps.ledger.now());
  return terms;
}

/** An unfinished challenge with the same terms, or of the same template and period. */
function twinOf(db: Reader, terms: ChallengeTerms): string | undefined {
  const sql = `${OWN_CHALLENGES} AND resolution IS NULL AND (scheduled_close = ? OR (template = ? AND period = ?))`;
  return challengesWhere(db, sql, toMillis(terms.deadline), terms.template ?? null, terms.period ?? null).find(
    ({ terms: other }) =>
      terms.template
        ? other.template === terms.template && other.period === terms.period
        : canonicalJson(other) === canonicalJson(terms),
  )?.id;
}

/** Returns the challenge's id. */
export async function publishChallenge(deps: Dependencies, draft: ChallengeDraft, template?: string): Promise<string> {
  const written = deps.ledger.stamp();
  const terms = freeze(deps, draft, template);
  return deps.ledger.write((tx) => {
    const twin = twinOf(tx, terms);
    if (twin) throw new QuestionError('duplicate', `This challenge is already published, as ${twin.slice(0, 8)}.`);
    const question = { ...questionOf(terms), written };
    const event = challengeKey(question);
    tx.append('question', { ...question, event });
    return splitEventKey(event).outsideId;
  });
}
