import type {
  ChallengeDraft,
  ChallengeSettings,
  Publication,
  TemplateView,
} from '../../../shared/contract/challenges.ts';
import { FEEDS } from '../../../shared/feeds/index.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { DAY, toInstant, toMillis } from '../../../shared/model/time.ts';
import { type ChallengeTerms, questionOf } from '../../../shared/shapes/challenge.ts';
import { needsValue, referencePeriodOf, shapeOf } from '../../../shared/shapes/index.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { challengeKey } from '../../ledger/projections/policy.ts';
import { withTextsStored } from '../../ledger/references.ts';
import { readSetting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { QuestionError } from '../answers/error.ts';
import { describeFeedKey } from '../feeds/read.ts';
import { CHALLENGE_SETTINGS, challengesWhere, OWN_CHALLENGES } from './store.ts';
import { getTemplate, TEMPLATES } from './templates.ts';

function insist(condition: unknown, message: string): asserts condition {
  if (!condition) throw new UserError(message);
}

function checkFeed(feed: Feed, period: string, terms: ChallengeTerms): void {
  if (feed.kind === 'csv') return;
  const definition = FEEDS[feed.kind];
  if (!definition.isRelease) {
    insist(!feed.change, 'A change is read from FRED or BLS. For prices, publish a direction.');
    const isUnknown = toMillis(terms.deadline) < toMillis(period) + DAY;
    insist(isUnknown, `The close of ${period} would be known before the deadline.`);
  }
  const asked = { from: referencePeriodOf(terms.rule), to: period, settlesAt: toMillis(terms.settlesAt) };
  const fault = definition.faultIn?.(asked);
  if (fault) throw new UserError(fault);
}

/** Refuses a rule that could not be settled as it stands, since it can never be amended. */
function checkTerms(terms: ChallengeTerms, now: number): void {
  const { source, fallbacks, period, rule } = terms;
  insist(toMillis(terms.deadline) > now, 'The deadline has already passed.');
  insist(toMillis(terms.settlesAt) >= toMillis(terms.deadline), 'A challenge cannot settle before its deadline.');
  const fault = shapeOf(rule).faultInRule?.(rule, period);
  if (fault) throw new UserError(fault);
  if (source.kind === 'manual') {
    insist(source.name.trim(), 'Name the source that a person will settle it from.');
    insist(fallbacks.length === 0, 'A challenge that a person settles has no fallback feeds.');
    return;
  }
  insist(period, 'Name the day or month that the feed is read for.');
  const cut = rule.shape === 'binary' ? 'a threshold' : 'cuts';
  insist(needsValue(rule), `A feed gives a number, so this challenge needs ${cut}.`);
  const changes = new Set([source, ...fallbacks].flatMap((feed) => (feed.kind === 'csv' ? [] : [feed.change])));
  insist(changes.size <= 1, 'A source and its fallbacks must all give a level, or all a change.');
  for (const feed of [source, ...fallbacks]) checkFeed(feed, period, terms);
}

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
export function appendChallenge(tx: Transaction, terms: ChallengeTerms, written: Stamp): string {
  // The key is of the body as the ledger holds it, so that it can be checked while a feed's address is withheld.
  const body = { ...questionOf(terms), written };
  const question = withTextsStored(tx, { kind: 'question', body }) as typeof body;
  const event = challengeKey(question);
  tx.append('question', { ...question, event });
  return splitEventKey(event).outsideId;
}

export async function publishChallenge(deps: Dependencies, draft: ChallengeDraft, template?: string): Promise<string> {
  const written = deps.ledger.stamp();
  const terms = freeze(deps, draft, template);
  return deps.ledger.write((tx) => {
    const twin = twinOf(tx, terms);
    if (twin) throw new QuestionError('duplicate', `This challenge is already published, as ${twin.slice(0, 8)}.`);
    return appendChallenge(tx, terms, written);
  });
}

function nextOf(deps: Dependencies, id: string, releaseDay?: string): ChallengeDraft {
  const template = getTemplate(id);
  if (releaseDay && !template.takesReleaseDay) throw new UserError(`${template.name} has no release day.`);
  return template.next({
    now: deps.ledger.now(),
    hasFredKey: describeFeedKey(deps, 'fred').source !== null,
    releaseDay,
  });
}

/** What a publication asks for: its own draft, or its template's next. */
export function draftOf(deps: Dependencies, asked: Publication): { draft: ChallengeDraft; template?: string } {
  return 'draft' in asked ? asked : { draft: nextOf(deps, asked.template, asked.releaseDay), template: asked.template };
}

/** All of them, unless some are named. */
export function listTemplates(deps: Dependencies, only?: string[]): TemplateView[] {
  const { db } = deps.ledger;
  const { recurring } = readSetting(db, CHALLENGE_SETTINGS);
  const sql = `${OWN_CHALLENGES} AND template = ? AND period = ? ORDER BY seq DESC LIMIT 1`;
  return TEMPLATES.filter(({ id }) => only?.includes(id) ?? true).map(({ id, name, takesReleaseDay }) => {
    const next = nextOf(deps, id);
    const published = challengesWhere(db, sql, id, next.period ?? null)[0]?.id ?? null;
    return { id, name, takesReleaseDay, recurring: recurring.includes(id), next, published };
  });
}

export async function configureChallenges(ledger: Ledger, change: Partial<ChallengeSettings>): Promise<void> {
  for (const id of change.recurring ?? []) getTemplate(id);
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  await ledger.write((tx) => {
    const next = { ...readSetting(tx, CHALLENGE_SETTINGS), ...given };
    writeSetting(tx, CHALLENGE_SETTINGS, { ...next, recurring: [...new Set(next.recurring)] });
  });
}

/** Publishes the next challenge of each template, unless that was cancelled. Returns what could not be published. */
export async function publishRecurring(deps: Dependencies, templates: string[]): Promise<string[]> {
  const errors: string[] = [];
  for (const template of listTemplates(deps, templates).filter(({ published }) => !published)) {
    try {
      await publishChallenge(deps, template.next, template.id);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // A duplicate means that another process has just published it.
      if (!(error instanceof QuestionError)) errors.push(`${template.name}: ${error.message}`);
    }
  }
  return errors;
}
