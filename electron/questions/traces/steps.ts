import { z } from 'zod';
import type { StoredPage, TraceStep, WithheldPart } from '../../../shared/contract/traces.ts';
import type { Attempt } from '../../../shared/model/attempt.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { abilitiesOf, type ModelSettings } from '../../../shared/model/forecaster.ts';
import { asLine, shorten } from '../../../shared/model/shorten.ts';
import { isWithheld, readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Reader } from '../../ledger/sql.ts';
import { parsed } from '../../platform/reading/json.ts';
import type { Call } from './find.ts';

const LONGEST_INPUT = 200;
/** More than the built-in agent ever keeps. A merged one may be of any length. */
const LONGEST_BELIEF = 5000;

export function pageOf(db: Reader, id: string): StoredPage {
  const { url, title = '', seenAt, via, import: file } = readEntry(db, id, 'page').body;
  return { id, url, title, seenAt, via, isImported: file !== undefined };
}

export function readStoredPage(db: Reader, id: string): StoredPage & { text: string } {
  return { ...pageOf(db, id), text: readBlob(db, readEntry(db, id, 'page').body.text) };
}

const loneText = z.union([
  z.string(),
  z
    .record(z.string(), z.string())
    .transform((fields) => Object.values(fields))
    .pipe(z.tuple([z.string()]))
    .transform(([text]) => text),
]);

/** A lone query or address reads better without its JSON. */
function inputOf(db: Reader, hash: string): string | null {
  if (isWithheld(db, hash)) return null;
  const json = readBlob(db, hash);
  return json === '{}' ? '' : asLine(parsed(loneText, json) ?? json, LONGEST_INPUT);
}

function kindOf({ purpose }: Attempt, settings?: ModelSettings): TraceStep['kind'] {
  if (!settings || purpose === 'gateway' || abilitiesOf(settings).takesPrompt) return purpose;
  return abilitiesOf(settings).isCommand ? 'command' : 'agent';
}

export function viewStep(db: Reader, { id, body }: Call, settings?: ModelSettings): TraceStep {
  const common = {
    id,
    endedAt: body.written.at,
    latencyMs: body.latencyMs ?? null,
    costUsd: body.costUsd ?? null,
    error: body.error ?? null,
    isRetried: body.retried ?? false,
  };
  if ('tool' in body) {
    return {
      ...common,
      kind: 'tool',
      tool: body.tool,
      input: inputOf(db, body.input),
      inputTokens: null,
      outputTokens: null,
      isSelfReported: body.selfReported ?? false,
      hasStderr: false,
      belief: null,
      pages: (body.pages ?? []).map((page) => ({ ...pageOf(db, page), number: null })),
    };
  }
  const { belief } = body;
  const notes = belief && !isWithheld(db, belief.text) ? shorten(readBlob(db, belief.text), LONGEST_BELIEF) : null;
  return {
    ...common,
    kind: kindOf(body, settings),
    tool: null,
    input: null,
    inputTokens: body.inputTokens ?? null,
    outputTokens: body.outputTokens ?? null,
    isSelfReported: false,
    hasStderr: body.stderr !== undefined,
    belief: belief ? { probabilities: belief.probabilities, text: notes } : null,
    pages: [],
  };
}

function textsOf(db: Reader, body: Body<'attempt' | 'step'>): [WithheldPart, string | undefined][] {
  if (!('tool' in body)) {
    const { request, reply, stderr, belief } = body;
    return [
      ['requests', request],
      ['replies', reply],
      ['stderr', stderr],
      ['beliefs', belief?.text],
    ];
  }
  const pages = (body.pages ?? []).map((id): [WithheldPart, string] => ['pages', readEntry(db, id, 'page').body.text]);
  return [['inputs', body.input], ['outputs', body.output], ...pages];
}

export function withheldOf(db: Reader, { body }: Call): WithheldPart[] {
  return textsOf(db, body).flatMap(([part, hash]) => (hash !== undefined && isWithheld(db, hash) ? part : []));
}
