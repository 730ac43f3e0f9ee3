import { TEXT_FIELDS } from '../../../electron/sharing/bundles/exporting/text-fields.ts';
import { writerFor } from '../../fixtures/story.ts';
import { atHour } from '../../support/ledger-story.ts';
import { team } from './setup.ts';

export const guarded = [...TEXT_FIELDS].flatMap(([kind, fields]) =>
  fields.filter(({ textClass }) => textClass !== 'public').map((field) => ({ kind, ...field })),
);

export const markerOf = (kind: string, name: string) => `<${kind}/${name}>`.replaceAll('*', 'n');
/** Too short to quote one another. */
export const numberedMarker = (kind: string, name: string) =>
  `zq${guarded.findIndex((one) => one.kind === kind && one.name === name)}qz`;

/** What goes because it was shown a withheld text, though it does not quote it. */
export const CONTAINING = {
  sources: ['<step/output>'],
  replies: ['<assessment/marks.n.passage>'],
  addresses: [
    '<attempt/reply>',
    '<attempt/stderr>',
    '<attempt/error>',
    '<step/error>',
    '<context/search.backEnds.n.error>',
    '<context/search.warnings.n>',
    '<resolution/passedOver.n.problem>',
    '<experiment/file>',
  ],
  notes: ['<assessment/explanation>'],
};

/** A scored event, with `say(kind, field)` in every field that is not public. Its forecaster is of this type. */
export async function planted(type: 'person' | 'agent', say: (kind: string, name: string) => string) {
  const bench = team();
  const { add, text, written } = writerFor(bench.ledger);
  const stored = (kind: string, name: string) => text(say(kind, name));
  const event = await bench.event('one');
  const { id: round } = await event.round(0, [0.4]);
  const path = (kind: string, name: string) => `/${say(kind, name)}`;
  const settings = {
    provider: 'openai-compatible',
    baseUrl: `http://${say('forecaster', 'settings.baseUrl')}.example/v1`,
    model: path('forecaster', 'settings.model'),
    command: path('forecaster', 'settings.command'),
  } as const;
  const owl = await add('forecaster', { name: 'owl', type: 'model', settings, written: written() });
  const forecaster = await add('forecaster', { name: 'Ann', type, written: written() });
  const feeds = (kind: string, first: string) =>
    ({
      coinbase: (at: string) => ({ kind: 'coinbase', series: 'BTC-USD', url: path(kind, `resolver.${at}.url`) }),
      csv: (at: string) => ({ kind: 'csv', series: 'value', file: path(kind, `resolver.${at}.file`) }),
    })[first]!;
  for (const first of ['coinbase', 'csv']) {
    const termsOf = (kind: string): any => ({
      event: `made-up:${first}`,
      title: `Fed by ${first}`,
      url: `http://wiki.internal/${say(kind, 'url')}`,
      markets: [{ id: 'a', label: 'A' }],
      resolver: {
        settlesAt: atHour(50),
        source: feeds(kind, first)('source'),
        fallbacks: [feeds(kind, first)('fallbacks.*')],
        retryHours: 1,
      },
      written: written(),
    });
    await add('amendment', { ...termsOf('amendment'), amends: await add('question', termsOf('question')) });
  }
  const search = {
    queries: ['keeper'],
    backEnds: [{ name: 'feeds', results: 0, error: say('context', 'search.backEnds.*.error') }],
    warnings: [say('context', 'search.warnings.*')],
    retrospective: false,
    dropped: {},
  };
  const inside = (name: string) => ({ title: 'Report', url: `http://wiki.internal/${say('context', name)}` });
  const sources = [{ ...inside('sources.*.url'), text: await stored('context', 'sources.*.text') }];
  await add('context', { round, sources, removed: inside('removed.url'), search, written: written() });
  const seen = { url: `http://wiki.internal/${say('page', 'url')}`, seenAt: atHour(0), via: 'read' };
  await add('page', { ...seen, text: await stored('page', 'text'), written: written() });
  await add('attempt', {
    forecaster: owl,
    round,
    purpose: 'forecast',
    mode: 'market',
    latencyMs: 1,
    servedModel: path('attempt', 'servedModel'),
    written: written(),
    request: await stored('attempt', 'request'),
    reply: await stored('attempt', 'reply'),
    stderr: await stored('attempt', 'stderr'),
    belief: { probabilities: [0.5, 0.5], text: await stored('attempt', 'belief.text') },
    error: say('attempt', 'error'),
  });
  const step = await add('step', {
    forecaster: owl,
    round,
    tool: 'search',
    written: written(),
    input: await stored('step', 'input'),
    output: await stored('step', 'output'),
    error: say('step', 'error'),
  });
  const first = await add('forecast', { forecaster, round, probabilities: [0.5], written: written() });
  bench.moveTo(1);
  const forecast = await add('forecast', {
    forecaster,
    round,
    probabilities: [0.6],
    written: written(),
    rationale: await stored('forecast', 'rationale'),
    baseRate: { probability: 0.5, referenceClass: say('forecast', 'baseRate.referenceClass') },
    assumptions: [say('forecast', 'assumptions.*')],
    sources: [{ title: say('forecast', 'sources.*.title'), url: say('forecast', 'sources.*.url') }],
    revises: { id: first, reason: say('forecast', 'revises.reason') },
  });
  const scores = { sources: 1, evidence: 2, synthesis: 3, alignment: 4, uncertainty: 5 };
  const explanation = await stored('assessment', 'explanation');
  await add('assessment', {
    type: 'judge',
    forecast,
    scores,
    assessor: owl,
    attempts: [],
    explanation,
    written: written(),
  });
  const design = {
    name: 'trial',
    arms: [{ name: 'a', forecaster: owl, repeats: 1 }],
    rounds: [round],
    comparisons: [],
  };
  const earlier = await add('experiment', { ...design, file: await stored('experiment', 'file'), written: written() });
  const replacing = (kind: string, id: string) => ({ replaces: { id, reason: say(kind, 'replaces.reason') } });
  await add('experiment', { ...design, ...replacing('experiment', earlier), written: written() });
  const ruling = {
    type: 'structure',
    event: event.key,
    structure: 'independent',
    reason: say('decision', 'reason'),
  } as const;
  const ruled = await add('decision', { ...ruling, written: written() });
  await add('decision', { ...ruling, ...replacing('decision', ruled), written: written() });
  const wrong = await event.resolve({ a: 'no' });
  const evidence = await stored('resolution', 'passedOver.*.evidence');
  await event.resolve({ a: 'yes' }, 100, {
    ...replacing('resolution', wrong),
    evidence: await stored('resolution', 'evidence'),
    reason: say('resolution', 'reason'),
    passedOver: [{ source: 0, problem: say('resolution', 'passedOver.*.problem'), evidence }],
    written: written(),
  });
  const marks = [{ step, result: 0, passage: await stored('assessment', 'marks.*.passage') }];
  const audit = { forecast, resolution: wrong, part: 1, parts: 1, marks, assessor: owl, attempts: [] };
  await add('assessment', { type: 'leak', ...audit, written: written() });
  return bench;
}
