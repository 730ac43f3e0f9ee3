import { addAbortListener } from 'node:events';
import { basename, join } from 'node:path';
import { UserError } from '../../../shared/model/errors.ts';
import { HOUR, MINUTE } from '../../../shared/model/time.ts';
import type { Child, StartProcess } from '../../platform/dependencies.ts';
import { type InTurn, oneAtATime } from '../../platform/workers/turns.ts';
import type { Order, Outcome } from './engine/main.ts';

const ENGINE_FILE = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'engine/main.ts' : 'engine.js');
export const IDLE_MS = 2 * MINUTE;

/** Every call would meet it too. */
export class CannotLoad extends UserError {}

/** The next call starts the model again. */
export class ModelCrashed extends UserError {}

interface Engine {
  child: Child;
  path: string;
  stamp: string;
  /** The size of window that was asked for, and the one that it came to. */
  windows: Set<Order['contextTokens']>;
  /** Of the order in hand. */
  outcome?: PromiseWithResolvers<Outcome>;
}

/** One model is in memory at a time, and answers one call at a time, whichever workspace asks. */
interface Runner {
  engine?: Engine;
  idle?: NodeJS.Timeout;
  inTurn: InTurn;
}

const runners = new WeakMap<StartProcess, Runner>();

function unload(runner: Runner): void {
  runner.engine?.child.kill();
  runner.engine = undefined;
}

function launch(start: StartProcess, runner: Runner, order: Order, stamp: string): Engine {
  unload(runner);
  const child = start(ENGINE_FILE, {
    onMessage: (message) => engine.outcome?.resolve(message as Outcome),
    onExit(how) {
      if (runner.engine === engine) runner.engine = undefined;
      engine.outcome?.reject(new ModelCrashed(`The model's process ended (${how}). It may have run out of memory.`));
    },
  });
  const engine: Engine = { child, path: order.path, stamp, windows: new Set([order.contextTokens]) };
  return (runner.engine = engine);
}

type Done = Exclude<Outcome, { cannotLoad: string }>;

async function carryOut(
  start: StartProcess,
  runner: Runner,
  order: Order,
  stamp: string,
  signal?: AbortSignal,
): Promise<Done> {
  signal?.throwIfAborted();
  clearTimeout(runner.idle);
  const { engine: last } = runner;
  const isLoaded = last?.path === order.path && last.stamp === stamp && last.windows.has(order.contextTokens);
  const engine = isLoaded ? last : launch(start, runner, order, stamp);
  const { promise, reject } = (engine.outcome = Promise.withResolvers());
  using _ = signal && addAbortListener(signal, () => reject(signal.reason));
  // The child alone would not keep a command running.
  const awake = setInterval(() => {}, HOUR);
  try {
    engine.child.send(order);
    const outcome = await promise;
    // The words may reach the ledger, which holds no path.
    if ('cannotLoad' in outcome) throw new CannotLoad(outcome.cannotLoad.replaceAll(order.path, basename(order.path)));
    engine.windows.add(outcome.contextTokens);
    return outcome;
  } catch (error) {
    // Nothing else stops llama.cpp in the middle of a prompt.
    unload(runner);
    throw error;
  } finally {
    clearInterval(awake);
    runner.idle = setTimeout(() => unload(runner), IDLE_MS).unref();
  }
}

/** Has the model's own process carry out an order. `stamp` tells a file from an earlier one at the same path. */
export function runModel(start: StartProcess, order: Order, stamp: string, signal?: AbortSignal): Promise<Done> {
  const runner = runners.get(start) ?? { inTurn: oneAtATime() };
  runners.set(start, runner);
  const turn = runner.inTurn(() => carryOut(start, runner, order, stamp, signal));
  return new Promise((resolve, reject) => {
    // One that is stopped while it waits does not wait for its turn to say so.
    const listener = signal && addAbortListener(signal, () => reject(signal.reason));
    void turn.then(resolve, reject).finally(() => listener?.[Symbol.dispose]());
  });
}

/** Lets go of a file, which Windows cannot delete while it is loaded. */
export function unloadFile(start: StartProcess, path: string): void {
  const runner = runners.get(start);
  if (runner?.engine?.path === path) unload(runner);
}
