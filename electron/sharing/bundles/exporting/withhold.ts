import type { ExportPreview, Withholding } from '../../../../shared/contract/bundles.ts';
import { showsSources } from '../../../../shared/model/common.ts';
import type { Body, Kind } from '../../../../shared/model/entry.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { isWithheld, readBlob } from '../../../ledger/blobs.ts';
import { draftAt, readEntry, type StoredDraft } from '../../../ledger/entries.ts';
import { type HeldText, valuesAt } from '../../../ledger/fields.ts';
import { kindNow } from '../../../ledger/format-1/upgrade.ts';
import { referencesOf } from '../../../ledger/references.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { quotationFinder } from './quotations.ts';
import { TEXT_FIELDS, type TextField } from './text-fields.ts';

type Reason = keyof ExportPreview['withheld'];

export interface TextPlan {
  /** Every text that the chosen entries refer to, by hash, with the reason why it is withheld, or null if it goes. */
  texts: Map<string, Reason | null>;
  /** The texts that should stay out and cannot, because format 1 or a file made them part of their entries. */
  inline: (Use & { isQuoting: boolean })[];
}

const MOST_NAMED = 10;

const FORECAST_TEXTS = (TEXT_FIELDS.get('forecast') ?? [])
  .filter(({ textClass }) => textClass !== 'public')
  .map(({ path }) => `instr(body, '"${path[0]}":')`);

/** Forecasts are most of a ledger, and dear to read for nothing. */
const HAS_TEXTS = `kind != 'forecast' OR ${[...new Set(FORECAST_TEXTS)].join(' OR ')}`;
const WITH_TEXTS = `SELECT seq FROM entries WHERE ${HAS_TEXTS} ORDER BY seq`;
const AMONG_WITH_TEXTS = `SELECT seq FROM json_each(?) CROSS JOIN entries ON seq = value WHERE ${HAS_TEXTS}`;

/** For a choice, the fields of an entry that may hold what it withholds, in any words. */
type Containing = Partial<Record<Withholding, string[]>>;

interface Rules {
  isNote(forecaster: string): boolean;
  containing: { [K in Kind]?: (body: Body<K>) => Containing };
}

/** They must meet the entries in the ledger's order. */
function rulesFor(db: Reader): Rules {
  // Each forecaster and round, joined, for which a tool has so far been called.
  const usedTools = new Set<string>();
  const notes = new Map<string, boolean>();
  // A file does not say whether its forecaster is a person, so its rationales count as notes.
  const isNote = (forecaster: string): boolean =>
    memoized(notes, forecaster, () =>
      ['person', 'imported'].includes(readEntry(db, forecaster, 'forecaster').body.type),
    );
  const call = ['request', 'reply', 'error'];
  const containing: Rules['containing'] = {
    // A warning may repeat the error of a call that ranked the articles.
    context: ({ search }) => (search?.model ? { sources: ['search.warnings.*'], replies: ['search.warnings.*'] } : {}),
    attempt({ forecaster, round, purpose, mode, follows, belief }) {
      // A research call's reply is where a source's summary came from.
      if (purpose === 'research') return { sources: call };
      const hasRead = usedTools.has(`${forecaster}${round}`);
      const maySeeSources = mode === undefined || showsSources(mode) || hasRead;
      // An agent's working replies are notes on what it has read, in words too few or too changed to be found as quotations.
      const isWorking = belief !== undefined || purpose === 'gateway' || (hasRead && follows !== undefined);
      const held = ['request', 'stderr', ...(isWorking ? ['reply', 'belief.text'] : [])];
      return { sources: maySeeSources ? held : [], notes: purpose === 'assessment' ? call : [] };
    },
    step({ forecaster, round }) {
      usedTools.add(`${forecaster}${round}`);
      return { sources: ['output'] };
    },
    assessment(body) {
      if (body.type === 'leak') return { replies: ['marks.*.passage'], sources: ['explanation'] };
      const isOfNote = body.type === 'judge' && isNote(readEntry(db, body.forecast, 'forecast').body.forecaster);
      return isOfNote ? { notes: ['explanation'] } : {};
    },
  };
  return { isNote, containing };
}

/** One text of one entry. */
interface Use {
  seq: number;
  kind: string;
  field: TextField;
  text: HeldText;
  reason: Reason | null;
  /** Otherwise its entry came from a file, and any words inside it are the importer's own. */
  isStamped: boolean;
}

/** Format 1's submissions and settlements have their texts where today's forecasts and resolutions do. */
function usesIn(rules: Rules, seq: number, draft: StoredDraft, chosen: Withholding[]): Use[] {
  const kind = kindNow(draft.kind) as Kind;
  const body = draft.body as Body<Kind>;
  const containing = rules.containing[kind]?.(body as never) ?? {};
  const hashes = new Set(referencesOf(draft).blobs);
  const reasonFor = ({ name, textClass }: TextField): Reason | null => {
    // What an outside agent says that it read is in no page, so it counts as a source itself.
    if (name === 'output' && 'selfReported' in body && chosen.includes('sources')) return 'sources';
    const own = textClass === 'reasoning' && rules.isNote((body as Body<'forecast'>).forecaster) ? 'notes' : textClass;
    if (chosen.includes(own as Withholding)) return own as Withholding;
    return chosen.some((choice) => containing[choice]?.includes(name)) ? 'containing' : null;
  };
  return (TEXT_FIELDS.get(kind) ?? [])
    .filter(({ textClass }) => textClass !== 'public')
    .flatMap((field) =>
      valuesAt<HeldText>(body, field.path).map((value) => {
        const text = typeof value === 'string' && hashes.has(value) ? { hash: value } : value;
        return { seq, kind, field, text, reason: reasonFor(field), isStamped: 'written' in body };
      }),
    );
}

function refusal(db: Reader, uses: Use[]): UserError {
  const named = [...Map.groupBy(uses, ({ seq }) => seq)].map(([seq, own]) => {
    const fields = new Set(own.map(({ field }) => field.name.replaceAll('.*', '')));
    return `${own[0]?.kind} ${draftAt(db, seq).id.slice(0, 8)}${placeOf(db, seq)}: ${[...fields].join(', ')}`;
  });
  return new UserError(
    [
      `Withheld text is quoted inside ${countOf(named.length, 'older entry', 'older entries')}, from which it cannot be taken out:`,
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
  return place ? ` by ${place.name} on ${place.key}` : '';
}

/** Tells whether a text is a withheld source or note, or quotes one. */
export type Secrets = (text: HeldText) => boolean;

/** They are looked for across the whole ledger, as an entry that goes may quote one whose own entry does not. */
export function findSecrets(db: Reader, chosen: Withholding[]): Secrets {
  const [hashes, rules] = [new Set<string>(), rulesFor(db)];
  for (const seq of chosen.length > 0 ? db.column(WITH_TEXTS) : [])
    for (const { text, reason } of usesIn(rules, seq, draftAt(db, seq), chosen))
      if (typeof text !== 'string' && (reason === 'sources' || reason === 'notes')) hashes.add(text.hash);
  const readable = [...hashes].filter((hash) => !isWithheld(db, hash));
  if (readable.length === 0) return () => false;
  const quotes = quotationFinder(readable.values().map((hash) => readBlob(db, hash)));
  return (text) => (typeof text === 'string' ? quotes(text) : hashes.has(text.hash) || quotes(readBlob(db, text.hash)));
}

/** Decides which texts of these entries stay out: those that the owner chose, and all that would give them away. */
export function planTexts(db: Reader, seqs: number[], chosen: Withholding[], isSecret: Secrets): TextPlan {
  const rules = rulesFor(db);
  const texts: TextPlan['texts'] = new Map();
  const uses: Use[] = [];
  for (const seq of db.column(AMONG_WITH_TEXTS, JSON.stringify(seqs))) {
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
    .map((use) => ({ ...use, isQuoting: isSecret(use.text) }))
    .filter(({ reason, isQuoting }) => reason ?? isQuoting);
  return { texts, inline };
}

/** The same, for an export that must hold all of these entries. */
export function planTextsOrRefuse(db: Reader, seqs: number[], chosen: Withholding[]): TextPlan {
  const plan = planTexts(db, seqs, chosen, findSecrets(db, chosen));
  const leaks = plan.inline.filter(({ isQuoting }) => isQuoting);
  if (leaks.length > 0) throw refusal(db, leaks);
  return plan;
}
