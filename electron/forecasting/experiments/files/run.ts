import type {
  FileEstimate,
  FilePlan,
  FileRequest,
  FileStart,
  Mistake,
} from '../../../../shared/contract/experiments.ts';
import type { Started } from '../../../../shared/contract/runs.ts';
import { required, UserError } from '../../../../shared/model/errors.ts';
import { type Place, readExperiment } from '../../../../shared/presentation/experiment-files/read.ts';
import { costInWords } from '../../../../shared/presentation/run-words.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { redact } from '../../../platform/keys/redact.ts';
import { resolveTyped } from '../../../platform/paths.ts';
import { type Model, unpricedIn } from '../../calls/model.ts';
import { UNKNOWN_SPEND, unknownPrice } from '../../calls/spend.ts';
import { keyStatus, modelKey, modelKeyName } from '../../forecasters/keys.ts';
import { saveModel } from '../../forecasters/save.ts';
import { estimateRun } from '../../runs/estimate.ts';
import { CHANGED, type RunSteps, startRun } from '../../runs/start.ts';
import { FileError, placed } from '../mistake.ts';
import { approve, changesIn, unapproved } from './approvals.ts';
import type { Member } from './forecasters.ts';
import { type Resolved, resolveFile } from './resolve.ts';
import type { Drafted, drawDraft, registerDraft } from './steps.ts';

export interface FileSteps extends RunSteps {
  draw(draft: Parameters<typeof drawDraft>[1]): Promise<ReturnType<typeof drawDraft>>;
  register(draft: Parameters<typeof registerDraft>[1]): ReturnType<typeof registerDraft>;
}

/** As they will be once each borrowed key is stored. */
function withKeysOf(deps: Dependencies, members: Member[]): Dependencies {
  const borrowed = new Map(members.map(({ model, draft }) => [modelKeyName(deps, model), draft?.key ?? undefined]));
  return { ...deps, keys: { ...deps.keys, get: (name) => borrowed.get(name) ?? deps.keys.get(name) } };
}

/** A model of unknown price is taken to be paid for if it is sent a key. */
function spendingErrors(deps: Dependencies, models: Model[], estimate: Started['estimate']): FileError[] {
  const { maxCostUsd, forecasters } = estimate;
  const asked = forecasters.filter(({ forecasts }) => forecasts > 0);
  const errors = models
    .filter((model) => asked.some(({ name }) => name === model.name))
    .flatMap((model) => unpricedIn(model) ?? [])
    .filter((model) => maxCostUsd !== null || keyStatus(deps, model).required)
    .map(
      ({ name }) =>
        new FileError(
          ['forecasters', name],
          `The price of "${name}" is unknown, so no cap can hold. Give it a price, as in "price: {input: 1.25, output: 10}" or in Settings, or say that it is free.`,
        ),
    );
  const paid = asked.find(({ costUsd }) => costUsd && costUsd.high > 0);
  if (maxCostUsd === null && paid) {
    const cost = estimate.costUsd ? `This may cost ${costInWords(estimate)}` : 'This is paid for';
    errors.push(
      new FileError(['forecasters', paid.name], `${cost}, so it needs a cap in dollars, such as "maxCost: 20".`),
    );
  }
  return errors;
}

interface Planned {
  plan: FilePlan;
  /** Absent if a mistake left nothing to estimate. */
  ready?: Resolved & Drafted;
}

async function prepare(deps: Dependencies, { path, text, batch }: FileRequest, steps: FileSteps): Promise<Planned> {
  const { file, mistakes: misread, lineOf } = readExperiment(text);
  const inOrder = (errors: { place: Place; message: string }[]): Mistake[] =>
    [...new Map(errors.map(({ place, message }) => [message, { line: lineOf(place), message }])).values()].sort(
      (a, b) => a.line - b.line,
    );
  const refusal = (mistakes: Mistake[]): Planned => ({ plan: { mistakes, approvals: [], estimate: null } });
  if (!file) return refusal(misread);
  const resolved = await resolveFile(deps, file, path && resolveTyped(path));
  if (Array.isArray(resolved)) return refusal(inOrder(resolved));
  const { draft, members, consents } = resolved;
  const drafted = await steps.draw(draft);
  if ('message' in drafted) return refusal(inOrder([drafted]));

  const order = { ...drafted.order, batch };
  const size = await steps.size(order).catch((error: unknown) => placed(['forecasters'], error));
  if (size instanceof FileError) return refusal(inOrder([size]));
  const run = await estimateRun(withKeysOf(deps, members), order, size);
  const { models } = size.approved;
  const errors = spendingErrors(deps, models, run);
  if (run.problems.includes(UNKNOWN_SPEND))
    errors.push(new FileError(['name'], 'It has made calls of unknown price, so no cap can hold. Give it a new name.'));
  const reworded = [UNKNOWN_SPEND, ...models.flatMap((model) => unknownPrice(unpricedIn(model)?.name ?? ''))];
  const estimate = {
    ...run,
    ...drafted.outline,
    problems: [...new Set(run.problems)].filter((problem) => !reworded.includes(problem)),
    warnings: [...drafted.warnings, ...members.flatMap(({ warnings }) => warnings), ...run.warnings],
  };
  const wanted = unapproved(deps.ledger.db, consents).filter(
    ({ id }, at, all) => all.findIndex((one) => one.id === id) === at,
  );
  const approvals = wanted.map(({ id, place, text: message }) => ({ id, line: lineOf(place), message }));
  return { plan: { mistakes: inOrder(errors), approvals, estimate }, ready: { ...resolved, ...drafted } };
}

export async function planFile(deps: Dependencies, request: FileRequest, steps: FileSteps): Promise<FilePlan> {
  return (await prepare(deps, request, steps)).plan;
}

function refuse(lead: string, lines: Mistake[]): never {
  throw new UserError([lead, ...lines.map(({ line, message }) => `Line ${line}: ${message}`)].join('\n'));
}

/** A forecaster that the workspace already has just so stays whose it is. */
async function saveMembers(deps: Dependencies, { members, origin }: Resolved): Promise<void> {
  const ids = new Map<string, string>();
  for (const member of members) {
    const { model, saved, draft, isDefined } = member;
    const isSame = saved && !draft?.key && changesIn(member).length === 0;
    if (!draft || (isSame && saved.options.file !== origin)) continue;
    const uses = model.used && (ids.get(model.used.name) ?? model.used.id);
    const owner = isDefined ? origin : saved?.options.file;
    const { forecaster } = await saveModel(deps, { ...draft, settings: { ...draft.settings, uses } }, owner);
    ids.set(model.name, forecaster.id);
  }
}

/** Nothing is written until the whole file has been checked, costed and approved. */
export async function startFile(
  deps: Dependencies,
  request: FileStart,
  steps: FileSteps,
): Promise<Started & { estimate: FileEstimate }> {
  const { plan, ready } = await prepare(deps, request, steps);
  if (!ready || plan.mistakes.length > 0) refuse('The file has a mistake, so nothing was sent.', plan.mistakes);
  const estimate = required(plan.estimate, 'estimate');
  if (request.plan !== undefined && request.plan !== estimate.plan) throw new UserError(CHANGED);
  if (estimate.problems.length > 0) throw new UserError(estimate.problems.join(' '));
  const lacking = plan.approvals.filter(({ id }) => !request.approved?.includes(id));
  if (lacking.length > 0) refuse('This needs your approval first, so nothing was sent.', lacking);

  await deps.ledger.write((tx) => approve(tx, ready.consents));
  await saveMembers(deps, ready);
  // The saved versions take the place of those that were costed. A file that was edited meanwhile is not approved.
  const path = request.path && resolveTyped(request.path);
  const saved = await resolveFile(deps, required(readExperiment(request.text).file, 'file'), path);
  const isAsShown =
    !Array.isArray(saved) &&
    unapproved(deps.ledger.db, saved.consents).length === 0 &&
    saved.members.every(({ model }) => model.seq > 0);
  if (!isAsShown) throw new UserError(CHANGED);
  const given = { models: saved.draft.given?.models ?? [], prompts: ready.draft.given?.prompts ?? [] };
  const text = given.models.reduce((all, model) => redact(all, modelKey(deps, model)?.key), request.text);
  const order = await steps.register({ ...ready.draft, given, sample: ready.sample, file: { path, text } });
  const { run } = await startRun(deps, { ...order, batch: request.batch }, steps);
  return { run, estimate };
}
