import type {
  ChallengeDraft,
  ChallengeSettings,
  Publication,
  TemplateView,
} from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readSetting, writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { QuestionError } from '../answers/error.ts';
import { describeFeedKey } from '../feeds/keys.ts';
import { publishChallenge } from './publish.ts';
import { CHALLENGE_SETTINGS } from './settings.ts';
import { challengesWhere, OWN_CHALLENGES } from './store.ts';
import { getTemplate, TEMPLATES } from './templates.ts';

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

export function listTemplates(deps: Dependencies): TemplateView[] {
  const { db } = deps.ledger;
  const { recurring } = readSetting(db, CHALLENGE_SETTINGS);
  const sql = `${OWN_CHALLENGES} AND template = ? AND period = ? ORDER BY seq DESC LIMIT 1`;
  return TEMPLATES.map(({ id, name, takesReleaseDay }) => {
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

/** Publishes the next challenge of each recurring template. One that was cancelled is not published again. */
export async function publishRecurring(deps: Dependencies): Promise<{ published: string[]; errors: string[] }> {
  const published: string[] = [];
  const errors: string[] = [];
  if (readSetting(deps.ledger.db, CHALLENGE_SETTINGS).recurring.length === 0) return { published, errors };
  for (const template of listTemplates(deps).filter((one) => one.recurring && !one.published)) {
    try {
      published.push(await publishChallenge(deps, template.next, template.id));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // A duplicate means that another process has just published it.
      if (!(error instanceof QuestionError)) errors.push(`${template.name}: ${error.message}`);
    }
  }
  return { published, errors };
}
