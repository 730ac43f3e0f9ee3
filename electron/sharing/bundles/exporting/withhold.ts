import type { Withholding } from '../../../../shared/contract/bundles.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { isWithheld } from '../../../ledger/blobs.ts';
import { draftAt } from '../../../ledger/entries.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { findSecrets, type Secrets } from './secrets.ts';
import { TEXT_FIELDS } from './text-fields.ts';
import { type Reason, rulesFor, type Use, usesIn } from './uses.ts';

export interface TextPlan {
  /** Every text that the chosen entries refer to, by hash, with the reason why it is withheld, or null if it goes. */
  texts: Map<string, Reason | null>;
  /** The texts that should stay out and cannot, because format 1 or a file made them part of their entries. */
  inline: (Use & { isQuoting: boolean })[];
  /** The entry of each text that stays out only for what another entry holds. */
  quoting: number[];
}

const MOST_NAMED = 10;

const FORECAST_TEXTS = (TEXT_FIELDS.get('forecast') ?? [])
  .filter(({ textClass }) => textClass !== 'public')
  .map(({ path }) => `instr(body, '"${path[0]}":')`);

/** Forecasts are most of a ledger, and dear to read for nothing. */
const HAS_TEXTS = `kind != 'forecast' OR ${[...new Set(FORECAST_TEXTS)].join(' OR ')}`;
const WITH_TEXTS = `SELECT seq FROM json_each(?) CROSS JOIN entries ON seq = value WHERE ${HAS_TEXTS}`;

function refusal(db: Reader, uses: Use[]): UserError {
  const named = [...Map.groupBy(uses, ({ seq }) => seq)].map(([seq, own]) => {
    const fields = new Set(own.map(({ field }) => field.name.replaceAll('.*', '')));
    return `${own[0]?.kind} ${draftAt(db, seq).id.slice(0, 8)}${placeOf(db, seq)}: ${[...fields].join(', ')}`;
  });
  return new UserError(
    [
      `Withheld text is inside ${countOf(named.length, 'imported or older entry', 'imported or older entries')}, from which it cannot be taken out:`,
      ...named.slice(0, MOST_NAMED).map((line) => `  ${line}`),
      ...(named.length > MOST_NAMED ? [`  And ${named.length - MOST_NAMED} more.`] : []),
      'Choose forecasters or events that leave these out, or withhold less.',
    ].join('\n'),
  );
}

/** What a filter can leave an entry out by. */
function placeOf(db: Reader, seq: number): string {
  const sql = `SELECT name, key FROM (SELECT round, variant FROM forecasts WHERE seq = ?
      UNION ALL SELECT round, variant FROM attempts WHERE seq = ?) one
    JOIN rounds ON rounds.seq = one.round JOIN events ON events.seq = rounds.event
    JOIN variants ON variants.seq = variant JOIN forecasters ON forecasters.seq = forecaster`;
  const place = db.get<{ name: string; key: string }>(sql, seq, seq);
  const [name] = db.column<string>('SELECT name FROM forecasters WHERE seq = ?', seq);
  return place ? ` by ${place.name} on ${place.key}` : name ? ` named ${name}` : '';
}

/** Decides which texts of these entries stay out: those that the owner chose, and all that would give them away. */
export function planTexts(db: Reader, seqs: number[], chosen: Withholding[], isSecret: Secrets): TextPlan {
  const rules = rulesFor(db);
  const texts: TextPlan['texts'] = new Map();
  const uses: Use[] = [];
  for (const seq of db.column(WITH_TEXTS, JSON.stringify(seqs))) {
    const draft = draftAt(db, seq);
    for (const hash of referencesOf(draft).blobs) texts.set(hash, isWithheld(db, hash) ? 'neverReceived' : null);
    if (chosen.length > 0) uses.push(...usesIn(rules, seq, draft, chosen));
  }
  const withhold = (reasonFor: (use: Use) => Reason | null): void => {
    for (const use of uses) {
      const { text } = use;
      if (typeof text !== 'string' && texts.get(text.hash) === null) texts.set(text.hash, reasonFor(use));
    }
  };
  withhold(({ reason }) => reason);
  withhold(({ text }) => (isSecret(text) ? 'containing' : null));
  const inline = uses
    .filter(({ text }) => typeof text === 'string')
    .map((use) => ({ ...use, isQuoting: use.mayBeAddress || isSecret(use.text) }))
    .filter(({ reason, isStamped, isQuoting }) => isQuoting || (reason !== null && isStamped));
  const quoting = [
    ...uses.filter(({ text, reason }) => reason === null && typeof text !== 'string' && texts.get(text.hash)),
    ...inline.filter(({ isQuoting }) => isQuoting),
  ];
  return { texts, inline, quoting: quoting.map(({ seq }) => seq) };
}

/** The same, for an export that must hold all of these entries. */
export function planTextsOrRefuse(db: Reader, seqs: number[], chosen: Withholding[]): TextPlan {
  const plan = planTexts(db, seqs, chosen, findSecrets(db, chosen));
  const leaks = plan.inline.filter(({ isQuoting }) => isQuoting);
  if (leaks.length > 0) throw refusal(db, leaks);
  return plan;
}
