import type { ExportPreview, Withholding } from '../../../../shared/contract/bundles.ts';
import { showsSources } from '../../../../shared/model/common.ts';
import type { Body, Kind } from '../../../../shared/model/entry.ts';
import { readEntry, type StoredDraft } from '../../../ledger/entries.ts';
import { type HeldText, valuesAt } from '../../../ledger/fields.ts';
import { kindNow } from '../../../ledger/format-1/upgrade.ts';
import { writesNotes } from '../../../ledger/queries/notes.ts';
import { inlineTextsOf, referencesOf } from '../../../ledger/references.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { TEXT_FIELDS, type TextField } from './text-fields.ts';

export type Reason = keyof ExportPreview['withheld'];

/** What went wrong is told in the words of a server or a program, which may name any host or path. */
const FAULTS = new Set(['error', 'stderr', 'search.backEnds.*.error', 'search.warnings.*', 'passedOver.*.problem']);

/** For a choice, the fields of an entry that may hold what it withholds, in any words. */
type Containing = Partial<Record<Withholding, string[]>>;

export interface Rules {
  isNote: (forecaster: string) => boolean;
  containing: { [K in Kind]?: (body: Body<K>) => Containing };
}

/** They must meet the entries in the ledger's order. */
export function rulesFor(db: Reader): Rules {
  // Each forecaster and round, joined, for which a tool has so far been called.
  const usedTools = new Set<string>();
  const notes = new Map<string, boolean>();
  const isNote = (forecaster: string): boolean => memoized(notes, forecaster, () => writesNotes(db, forecaster));
  const call = ['request', 'reply', 'error'];
  const containing: Rules['containing'] = {
    // A warning may repeat the error of a call that ranked the articles.
    context: ({ search }) => (search?.model ? { sources: ['search.warnings.*'], replies: ['search.warnings.*'] } : {}),
    attempt({ forecaster, round, purpose, mode, follows, belief, servedModel }) {
      const addresses = typeof servedModel === 'object' ? ['reply'] : [];
      // A research call's reply is where a source's summary came from.
      if (purpose === 'research') return { sources: call, addresses };
      const hasRead = usedTools.has(`${forecaster}${round}`);
      const maySeeSources = mode === undefined || showsSources(mode) || hasRead;
      // An agent's working replies are notes on what it has read, in words too few or too changed to be found as quotations.
      const isWorking = belief !== undefined || purpose === 'gateway' || (hasRead && follows !== undefined);
      const held = ['request', 'stderr', ...(isWorking ? ['reply', 'belief.text'] : [])];
      return { sources: maySeeSources ? held : [], notes: purpose === 'assessment' ? call : [], addresses };
    },
    step({ forecaster, round }) {
      usedTools.add(`${forecaster}${round}`);
      return { sources: ['output'] };
    },
    // It may set up forecasters, with their servers and commands.
    experiment: () => ({ addresses: ['file'] }),
    assessment(body) {
      if (body.type === 'leak') return { replies: ['marks.*.passage'], sources: ['explanation'] };
      const isOfNote = body.type === 'judge' && isNote(readEntry(db, body.forecast, 'forecast').body.forecaster);
      return isOfNote ? { notes: ['explanation'] } : {};
    },
  };
  return { isNote, containing };
}

/** One text of one entry. */
export interface Use {
  seq: number;
  kind: string;
  field: TextField;
  text: HeldText;
  reason: Reason | null;
  /** Addresses are withheld, and it is one or may name one. */
  mayBeAddress: boolean;
  /** Otherwise its entry came from a file, and any words inside it are the importer's own. */
  isStamped: boolean;
}

/** Format 1's own kinds have their texts where today's do, except that a challenge is its own resolver. */
export function usesIn(rules: Rules, seq: number, draft: StoredDraft, chosen: Withholding[]): Use[] {
  const kind = kindNow(draft.kind) as Kind;
  const body = draft.body as Body<Kind>;
  const containing = rules.containing[kind]?.(body as never) ?? {};
  const [hashes, inline] = [new Set(referencesOf(draft).blobs), inlineTextsOf(draft)];
  const holder = draft.kind === 'challenge' ? { resolver: body } : body;
  const mayBeAddress = ({ name, textClass }: TextField): boolean =>
    chosen.includes('addresses') && (textClass === 'addresses' || FAULTS.has(name));
  const reasonFor = (field: TextField): Reason | null => {
    const { name, textClass } = field;
    // What an outside agent says that it read is in no page, so it counts as a source itself.
    if (name === 'output' && 'selfReported' in body && chosen.includes('sources')) return 'sources';
    const own = textClass === 'reasoning' && rules.isNote((body as Body<'forecast'>).forecaster) ? 'notes' : textClass;
    if (chosen.includes(own as Withholding)) return own as Withholding;
    return mayBeAddress(field) || chosen.some((choice) => containing[choice]?.includes(name)) ? 'containing' : null;
  };
  return (TEXT_FIELDS.get(kind) ?? [])
    .filter(({ textClass }) => textClass !== 'public')
    .flatMap((field) =>
      valuesAt<HeldText>(holder, field.path).flatMap((value) => {
        const text = typeof value === 'string' && hashes.has(value) ? { hash: value } : value;
        if (typeof text === 'string' && !inline.includes(text)) return [];
        return {
          seq,
          kind,
          field,
          text,
          reason: reasonFor(field),
          mayBeAddress: mayBeAddress(field),
          isStamped: 'written' in body,
        };
      }),
    );
}
