import type { Withholding } from '../../../../shared/contract/bundles.ts';
import type { Kind } from '../../../../shared/model/entry.ts';

/**
 * What keeps a text out of a bundle:
 * - `sources`, `replies`, `notes`, `addresses`: that choice.
 * - `reasoning`: `notes`, if a person wrote it or it came from a file.
 * - `remark`: no choice by itself.
 * - `public`: nothing. It goes wherever its entry does.
 *
 * Any but a public one also stays out if it quotes a withheld source or note, or names a withheld address, and so must be
 * a stored text.
 */
export type TextClass = Withholding | 'reasoning' | 'remark' | 'public';

const TERMS = `event title category cluster criteria resolutionSource template askedBy rule.shape rule.*
  markets.*.id markets.*.label markets.*.criteria markets.*.strike.type
  resolver.source.series resolver.source.name resolver.fallbacks.*.series`;
const ADDRESSES = 'url resolver.source.url resolver.source.file resolver.fallbacks.*.url resolver.fallbacks.*.file';

/** Every field that can hold free text, by its path. A test holds this table to the schemas. */
const PATHS: Record<Kind, Partial<Record<TextClass, string>>> = {
  question: { addresses: ADDRESSES, public: TERMS },
  amendment: { addresses: ADDRESSES, public: TERMS },
  round: { public: 'quotes.*.market closed.* later.*.market' },
  context: {
    sources: 'sources.*.text',
    replies: 'search.backEnds.*.error',
    remark: 'search.warnings.*',
    addresses: 'sources.*.url removed.url',
    public: `sources.*.title sources.*.via removed.title
      search.queries.* search.backEnds.*.name search.dropped`,
  },
  forecaster: { addresses: 'settings.baseUrl settings.model settings.command', public: 'name' },
  cutoff: {},
  prompt: { public: 'name template' },
  // An error may repeat what the server or the model said.
  attempt: {
    replies: 'request reply stderr error belief.text',
    addresses: 'servedModel',
    public: 'arm.study arm.name',
  },
  step: { replies: 'input output error', public: 'tool' },
  page: { sources: 'text', addresses: 'url', public: 'title via' },
  forecast: {
    reasoning: 'rationale baseRate.referenceClass assumptions.* revises.reason',
    remark: 'sources.*.title sources.*.url',
    public: 'answer.* arm.study arm.name modelVersion promptVersion',
  },
  position: { public: 'market agent' },
  exit: { public: 'agent' },
  resolution: {
    remark: 'evidence reason replaces.reason passedOver.*.problem passedOver.*.evidence',
    public: 'outcome outcomes.*.market',
  },
  check: { public: 'outcomes.*.market' },
  assessment: { sources: 'marks.*.passage', remark: 'explanation', public: 'outcomes.*.market' },
  checkpoint: {},
  import: { public: 'format dataset mapping mapping.*.* options options.*' },
  receipt: { public: 'leaves.*' },
  statement: { public: 'text' },
  decision: { remark: 'reason replaces.reason', public: 'event sameAs markets.*.market markets.*.sameAs chain.*' },
  derivation: { public: 'name' },
  experiment: {
    notes: 'file',
    remark: 'replaces.reason',
    public: 'name arms.*.name comparisons.*.candidate comparisons.*.baseline gate.*.candidate gate.*.baseline',
  },
};

export interface TextField {
  name: string;
  path: string[];
  textClass: TextClass;
}

export const TEXT_FIELDS = new Map<string, TextField[]>(
  Object.entries(PATHS).map(([kind, classes]) => [
    kind,
    Object.entries(classes).flatMap(([textClass, names]) =>
      names.split(/\s+/).map((name) => ({ name, path: name.split('.'), textClass: textClass as TextClass })),
    ),
  ]),
);
