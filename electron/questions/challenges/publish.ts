import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { type ChallengeTerms, type Feed, SCORING_RULES } from '../../../shared/model/challenge.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { checkTerms } from './check.ts';
import { CHALLENGE_SETTINGS } from './settings.ts';
import { ChallengeError } from './store.ts';

type NamedFeed = NonNullable<ChallengeDraft['fallbacks']>[number];

/** Copies every setting that bears on a draft into its terms, the feeds' addresses included. */
export function freeze(deps: Dependencies, draft: ChallengeDraft, template?: string): ChallengeTerms {
  const pinned = (feed: NamedFeed): Feed => (feed.kind === 'csv' ? feed : { ...feed, url: baseUrlOf(deps, feed.kind) });
  const terms = {
    ...draft,
    deadline: toInstant(toMillis(draft.deadline)),
    settlesAt: toInstant(toMillis(draft.settlesAt)),
    scoring: SCORING_RULES[draft.rule.shape],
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
  const sql =
    'SELECT seq FROM challenges, head WHERE signer = author AND settlement IS NULL AND (deadline = ? OR (template = ? AND period = ?))';
  return db
    .all<{ seq: number }>(sql, toMillis(terms.deadline), terms.template ?? null, terms.period ?? null)
    .map(({ seq }) => readEntry(db, seq, 'challenge'))
    .find(({ body }) =>
      terms.template
        ? body.template === terms.template && body.period === terms.period
        : canonicalJson({ ...body, written: undefined }) === canonicalJson(terms),
    )?.id;
}

/** Returns the challenge's id. */
export async function publishChallenge(deps: Dependencies, draft: ChallengeDraft, template?: string): Promise<string> {
  const written = deps.ledger.stamp();
  const terms = freeze(deps, draft, template);
  return deps.ledger.write((tx) => {
    const twin = twinOf(tx, terms);
    if (twin) throw new ChallengeError('duplicate', `This challenge is already published, as ${twin.slice(0, 8)}.`);
    return tx.append('challenge', { ...terms, written }).id;
  });
}
