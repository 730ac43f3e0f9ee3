import { setTimeout as sleep } from 'node:timers/promises';
import { required, UserError } from '../../../shared/model/errors.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Failure, RelayedCall } from '../calls/call.ts';
import type { ModelSetup } from '../calls/model.ts';
import { serverOf } from '../calls/send.ts';
import { refusalOf, reserve, settleReservation, worstCase } from '../calls/spend.ts';
import { isModelStep, type Step, type ToolRequest } from '../forecasters/forecaster.ts';
import { type Limits, limitsOf } from '../sessions/limits.ts';
import { searchFees, toolFee } from '../tools/fees.ts';
import type { ToolScope } from '../tools/tool.ts';
import { heldFor, IN_FLIGHT } from './claim.ts';
import { faultInWords, tryOr } from './faults.ts';
import { perform, timed } from './perform.ts';
import { LONGEST_ATTENDED_PAUSE, setbackOf } from './settle.ts';
import { type Claim, type EndedCall, type Halt, type RecordedStep, recordStep } from './steps.ts';

/** Does a write in the queue's next pass, and gives its result once that is committed. */
export type Commit = <Result>(write: (tx: Transaction) => Result) => Promise<Result>;

type NestedRequest = ToolRequest | { call: RelayedCall };

/** The calls that an outside agent makes while it runs. They go one at a time, so that they form one chain. */
export interface NestedCalls {
  /** A `UserError` if it is past the job's limits, or the job is over. */
  call(request: NestedRequest, gone: AbortSignal): Promise<Step>;
  isWaiting(): boolean;
  /** Aborts when a call cannot be made. The agent is then stopped, as it might answer without it. */
  halted: AbortSignal;
  /** Drops what is under way, and gives all of the job's steps once that is on record. */
  end(): Promise<{ steps: RecordedStep[]; halt?: Halt }>;
}

const WAIT_MS = 100;
const SET_STATE = 'UPDATE jobs SET nested_state = ?, nested_server = ? WHERE id = ?';

/** The agent's to deal with, as another request might pass. Any other failure is the server's. */
function isOfRequest({ kind }: Failure, request: NestedRequest): boolean {
  const lacksEndpoint = kind === 'absent' && 'call' in request && request.call.endpoint === 'responses';
  return kind === 'rejected' || kind === 'overflow' || lacksEndpoint;
}

function isResultOf(step: Step, request: NestedRequest): boolean {
  if (isModelStep(step)) return 'call' in request && step.request === JSON.stringify(request.call.relay);
  const spelt = (input: unknown): string => canonicalJson(JSON.parse(JSON.stringify(input, wellFormed)));
  return 'tool' in request && step.tool === request.tool && spelt(step.input) === spelt(request.input);
}

function wellFormed(_name: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

function ownCalls(steps: RecordedStep[]): RecordedStep[] {
  return steps.filter(({ step, retried, isGateway }) => !retried && (isGateway || !isModelStep(step)));
}

function checkLimits(limits: Limits, steps: RecordedStep[], request: NestedRequest): void {
  const made = ownCalls(steps).map(({ step }) => step);
  const sent = made.filter(isModelStep).map((step) => step.request);
  const over = (what: string): UserError =>
    new UserError(`This job is at its limit of ${what}. Answer with what you have.`);
  if ('tool' in request) {
    if (made.length - sent.length >= limits.toolCalls) throw over(`${limits.toolCalls} tool calls`);
    return;
  }
  if (sent.length >= limits.modelCalls) throw over(countOf(limits.modelCalls, 'model call'));
  const bytes = sumOf([...sent, JSON.stringify(request.call.relay)].map((text) => Buffer.byteLength(text)));
  if (bytes > limits.requestBytes) throw over(`${formatCount(limits.requestBytes / 1000)} KB sent to the model`);
}

/** Agents that only wait are not counted, wherever they run, so none can wait for a place that another such holds. */
function hasRoom(db: Reader, model: ModelSetup): boolean {
  const sql = `SELECT count(*) FROM jobs WHERE ${IN_FLIGHT}
    AND ? = iif(nested_state IS NULL, server, iif(nested_state = 'sent', nested_server, NULL))`;
  return (db.column(sql, serverOf(model.settings))[0] ?? 0) < model.options.concurrency;
}

/** A live job's moment is the present. Under a cap, it does without a service whose fee is unknown. */
function scopeNow(deps: Dependencies, { task, payer }: Claim): ToolScope | undefined {
  const { scope } = task;
  if (!scope) return undefined;
  const isCapped = payer.maxUsd !== null || payer.budget !== null;
  const leftOut = isCapped ? searchFees(deps).unpriced.map(({ id }) => id) : scope.leftOut;
  return { ...scope, leftOut, asOf: scope.agent?.isBacktest ? scope.asOf : deps.ledger.now() };
}

/** Books a call of the host's agent. Null if it has to wait, for a place at the server or for others' costs to be known. */
function admit(tx: Transaction, deps: Dependencies, host: Claim, request: NestedRequest): Claim | Halt | null {
  const { job, payer } = host;
  const agent = required(host.model, 'agent');
  const scope = scopeNow(deps, host);
  const task = { ...host.task, scope, about: { ...host.task.about, purpose: 'gateway' as const } };
  // On record it is the agent's call, whose version names the model.
  const used = 'call' in request ? { ...required(agent.used, 'used model'), id: agent.id } : undefined;
  const usd =
    'call' in request
      ? worstCase(used?.options.price ?? null, request.call)
      : toolFee(deps, required(scope, 'tool scope'), request);
  const name = 'tool' in request ? request.tool : required(used, 'used model').name;
  const refusal = refusalOf(tx, payer, { job: job.id, name, usd }, deps.ledger.now());
  // What a waiting agent has reserved for itself is not about to come free.
  const busy = `SELECT 1 FROM jobs WHERE ${IN_FLIGHT} AND coalesce(nested_state, 'sent') = 'sent'`;
  if (refusal?.mayPass && tx.get(busy)) return null;
  if (refusal)
    return payer.run === null ? { state: 'failed', error: refusal.reason } : { state: 'queued', wantedUsd: usd };
  const now = deps.clock.now();
  const pause = used ? heldFor(tx, used, now) : 0;
  if (pause > LONGEST_ATTENDED_PAUSE) {
    const error = `The server of "${name}" has asked for a pause.`;
    return payer.run === null ? { state: 'failed', error } : { state: 'queued', error, dueAt: now + pause };
  }
  const mayGo = !used || (pause === 0 && hasRoom(tx, used));
  tx.run(SET_STATE, mayGo ? 'sent' : 'waiting', used ? serverOf(used.settings) : null, job.id);
  if (!mayGo) return null;
  const reservation = reserve(tx, payer, job.id, usd, !used, deps.ledger.now());
  return { ...host, task, model: used ?? agent, request, reservation, reservedUsd: usd };
}

interface Stored {
  steps: RecordedStep[];
  /** Present if the call came to nothing that the agent should see. */
  setback?: Halt;
}

function store(tx: Transaction, ended: EndedCall, request: NestedRequest): Stored {
  const { claim, step, wasStopped, endedAt } = ended;
  tx.run(SET_STATE, 'idle', null, claim.job.id);
  const failure = isModelStep(step) ? step.failure : undefined;
  const isServers = failure && !isOfRequest(failure, request);
  const setback = wasStopped
    ? ({ state: 'queued' } as const)
    : isServers
      ? setbackOf(tx, claim, failure, endedAt)
      : undefined;
  return { steps: recordStep(tx, ended, setback && true), setback };
}

export function nestedCalls(deps: Dependencies, host: Claim, commit: Commit, stop: AbortSignal): NestedCalls {
  const limits = limitsOf(required(host.model, 'agent').settings);
  const [halted, over] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([stop, halted.signal, over.signal]);
  let steps = [...host.steps];
  /** Results that this start of the agent has not been given: an earlier one's, or those that it did not wait for. */
  const unserved = ownCalls(steps).map(({ step }) => step);
  let halt: Halt | undefined;
  let isWaiting = false;
  let line: Promise<unknown> = Promise.resolve();

  /** A fault ends this job alone. */
  function write<Result>(work: (tx: Transaction) => Result, undo?: (tx: Transaction) => void): Promise<Result | Halt> {
    return commit((tx) =>
      tryOr<Result | Halt>(
        tx,
        () => work(tx),
        (fault) => {
          undo?.(tx);
          return { state: 'failed', error: faultInWords(fault) };
        },
      ),
    );
  }

  /** Null if the agent has gone, or was stopped. */
  async function make(request: NestedRequest, gone: AbortSignal): Promise<Step | Halt | null> {
    for (let { setbacks } = host.job; !signal.aborted && !gone.aborted; ) {
      const claim = await write((tx) => admit(tx, deps, { ...host, steps, job: { ...host.job, setbacks } }, request));
      if (!claim) {
        await sleep(WAIT_MS);
        continue;
      }
      if ('state' in claim) return claim;
      const ended = await timed(deps, claim, signal, () => perform(deps, claim, signal));
      const stored = await write(
        (tx) => store(tx, ended, request),
        (tx) => settleReservation(tx, claim.reservation, null),
      );
      if ('state' in stored) return stored;
      steps = [...stored.steps];
      const { setback } = stored;
      if (!setback) return ended.step;
      if (ended.wasStopped) return null;
      const wait = (setback.dueAt ?? Infinity) - deps.clock.now();
      if (wait > LONGEST_ATTENDED_PAUSE) return setback;
      await deps.clock.sleep(Math.max(0, wait), signal).catch(() => {});
      setbacks++;
    }
    await write((tx) => tx.run(SET_STATE, 'idle', null, host.job.id));
    return null;
  }

  /** An agent that is being stopped may be quick enough to answer without the call, and that answer must not count. */
  function refusal(): UserError {
    if (stop.aborted && !over.signal.aborted) halt ??= { state: 'queued', setbacks: host.job.setbacks };
    return new UserError('The job is over.');
  }

  async function serve(request: NestedRequest, gone: AbortSignal): Promise<Step> {
    if (signal.aborted || gone.aborted) throw refusal();
    const at = unserved.findIndex((step) => isResultOf(step, request));
    const [recorded] = at < 0 ? [] : unserved.splice(at, 1);
    if (recorded) return recorded;
    checkLimits(limits, steps, request);
    isWaiting = true;
    const made = await make(request, gone).finally(() => (isWaiting = false));
    if (made && !('state' in made)) {
      if (gone.aborted) unserved.push(made);
      return made;
    }
    if (made) {
      halt = made;
      halted.abort();
    }
    throw refusal();
  }

  return {
    call(request, gone) {
      const served = line.then(() => serve(request, gone));
      line = served.catch(() => {});
      return served;
    },
    isWaiting: () => isWaiting,
    halted: halted.signal,
    async end() {
      over.abort();
      await line;
      return { steps, halt };
    },
  };
}
